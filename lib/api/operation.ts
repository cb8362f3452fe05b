import type { z } from "zod";
import type { ANSWERS } from "./openapi/answers";
import type { RouteHandler, RouteTable } from "./route";

/** What the OpenAPI document says of one call. Its method and path come from where its route file is. */
export interface Operation {
  id: string;
  summary: string;
  body?: z.ZodType;
  query?: z.ZodType;
  /** A proposal, unless it says otherwise. */
  answer?: keyof typeof ANSWERS | "export";
  /** It answers 201 with a new proposal, and 200 with one that exists. */
  creates?: true;
  takesIdempotencyKey?: true;
  /** It needs no key. */
  isOpen?: true;
}

const declared = new WeakMap<object, Operation>();

/** Makes a route handler part of the documented API. */
export function operation<Params>(about: Operation, handler: RouteHandler<Params>): RouteHandler<Params> {
  declared.set(handler, about);
  return handler;
}

/** Each with its path as OpenAPI writes it. */
export function operationsIn(routes: RouteTable) {
  return Object.entries(routes).flatMap(([path, handlers]) =>
    Object.entries(handlers).flatMap(([method, handler]) => {
      const about = declared.get(handler);
      return about ? { method, path: path.replace(/\[\.*(\w+)\]/g, "{$1}"), ...about } : [];
    }),
  );
}
