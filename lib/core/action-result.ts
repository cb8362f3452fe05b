import type { Issue, RefusalCode } from "./refusal";

/** What a server action answers. Next hides the message of anything thrown, so a refusal is a value. */
export type ActionResult<Value = void> =
  { ok: true; value: Value } | { ok: false; code: RefusalCode | "internal"; message: string; issues: Issue[] };

export type Action<Input, Value = void> = (input: Input) => Promise<ActionResult<Value>>;

/** A form's fields. The verb behind the action parses them. */
export type FormAction<Value = void> = Action<Record<string, unknown>, Value>;
