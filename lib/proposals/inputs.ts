import { integerBetween, listOf, oneOf, optional } from "../core/fields";
import { STATUSES } from "../core/lifecycle/status";
import { LIMITS } from "../core/limits";

/** The status that the caller last saw, so that their call cannot overturn what someone has done since. */
export const statusSeen = optional(oneOf(STATUSES));

/** Positions in a revision's `changes`. */
export const rowPositions = optional(listOf(integerBetween(0, LIMITS.changes), LIMITS.changes));
