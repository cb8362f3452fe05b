/** The answer to one re-check. `passed` is null when it could not be evaluated, which is not a pass. */
export type Finding = { condition: string; source: string | null; passed: boolean | null; detail: string | null };
