export const VIEW_NAMES = ["waiting", "open", "attention", "history"] as const;
export type ViewName = (typeof VIEW_NAMES)[number];

export const SORTS = ["newest", "oldest", "expiry", "risk", "priority"] as const;
export type Sort = (typeof SORTS)[number];

/** The numbers beside the views, and the values that filters can take. */
export interface Overview {
  views: Record<ViewName, number>;
  pending: number;
  facets: Record<"agent" | "target" | "risk", string[]>;
}

export const SAMPLE_WORKSPACE = "sample";
