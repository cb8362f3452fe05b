import { useMutation } from "@tanstack/react-query";
import type { Action } from "@/lib/core/action-result";
import { Failure, unreachable } from "./failure";

export type { Failure };

export function useAction<Input, Value>(action: Action<Input, Value>) {
  return useMutation<Value, Failure, Input>({
    async mutationFn(input) {
      const result = await action(input).catch(unreachable);
      if (!result.ok) throw new Failure(result.code, result.message, result.issues);
      return result.value;
    },
  });
}
