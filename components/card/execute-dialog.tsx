import { sentenceCase } from "@/lib/core/text";
import { Dialog } from "../ui/dialog";
import { Textarea } from "../ui/field";
import { Form } from "../ui/form";
import type { Asked } from "./actions";

/** Asks for a capability's late arguments. They travel as JSON text, so numbers keep their digits. */
export function ExecuteDialog({ card: { proposal }, news, isBlocked, send: execute, onClose }: Asked) {
  const types = Object.entries(proposal.follows?.as === "undo" ? {} : (proposal.late_args ?? {}));
  const isText = (type: string) => /^string\??$/.test(type);
  function send(fields: Record<string, unknown>) {
    const given = types.filter(([name]) => fields[`args.${name}`] !== "");
    const members = given.map(
      ([name, type]) => `"${name}":${isText(type) ? JSON.stringify(fields[`args.${name}`]) : fields[`args.${name}`]}`,
    );
    return execute({ args: `{${members}}` });
  }

  return (
    <Dialog title="Run it now" onClose={onClose}>
      {news}
      <Form isBlocked={isBlocked} action={send} submit="Run" onCancel={onClose}>
        {types.map(([name, type]) => (
          <Textarea
            key={name}
            name={`args.${name}`}
            label={sentenceCase(name)}
            rows={1}
            required={!type.endsWith("?")}
            hint={isText(type) ? undefined : `As JSON: ${type}`}
          />
        ))}
      </Form>
    </Dialog>
  );
}
