import { editFile } from "../../proposals/files";
import { listFiles } from "../../workspace/files/read";

export default function setUp({ world: { store, editor } }) {
  const path = "notes.md";
  return {
    settings: {},
    envelope: { target_system: { name: "files", operation: "write" }, action: { path, text: "proposed" } },
    async timesApplied() {
      const { items } = await listFiles(store, editor, {});
      return items.filter(({ size }) => size === "proposed".length).reduce((sum, { version }) => sum + version, 0);
    },
    interfere: () => editFile(store, editor, { path, text: "mine" }),
  };
}
