import { useMutation } from "@tanstack/react-query";
import type { Action } from "@/lib/core/action-result";
import { Failure, unreachable } from "./failure";

export async function callAction<Input, Value>(action: Action<Input, Value>, input: Input): Promise<Value> {
  const result = await action(input).catch(unreachable);
  if (!result.ok) throw new Failure(result.code, result.message, result.issues);
  return result.value;
}

export function useAction<Input, Value>(action: Action<Input, Value>) {
  return useMutation<Value, Failure, Input>({ mutationFn: (input) => callAction(action, input) });
}
