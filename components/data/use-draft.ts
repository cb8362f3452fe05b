import useLocalStorageState from "use-local-storage-state";
import { useWorkspace } from "../shell/workspace-context";
import { useWarningOnLeave } from "./use-warning-on-leave";

const PREFIX = "countersign draft ";

/**
 * Something that this person has typed and not yet sent. It stays in this browser until it is sent, discarded or they
 * sign out. It must be plain JSON, so exact numbers go in as text.
 */
export function useDraft<Draft>(name: string) {
  const { slug, email } = useWorkspace();
  const [draft, keep, { removeItem: discard, isPersistent }] = useLocalStorageState<Draft>(
    `${PREFIX}${email} ${slug} ${name}`,
  );
  useWarningOnLeave(!isPersistent);
  return { draft, keep, discard };
}

export function discardAllDrafts(): void {
  for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX)) localStorage.removeItem(key);
}
