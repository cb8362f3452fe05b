import type { FormAction } from "@/lib/core/action-result";

export interface FileActions {
  edit: FormAction<{ path: string }>;
  restore: FormAction<unknown>;
}
