import type { Json } from "../../core/json/value";
import { fieldOf } from "../../core/json/value";
import { Refusal } from "../../core/refusal";
import type { Subject } from "../target";
import type { Cells } from "./dialect";
import type { StepSettings, ValueSource } from "./settings";
import type { Table } from "./table";
import { shown } from "./values";

/** Undefined for an optional argument that was left out. */
export function valueFrom(
  { arg, binding, value }: ValueSource,
  { envelope, tenant, principal }: Subject,
): Json | undefined {
  if (arg) return fieldOf(envelope.action, arg) ?? undefined;
  if (!binding) return value;
  if (binding === "title") return envelope.summary ?? null;
  if (binding === "reason") return envelope.reason ?? null;
  if (binding === "evidence") {
    return JSON.stringify(
      (envelope.source_evidence ?? []).map(({ type, id, summary, url }) => ({ type, id, summary, url })),
    );
  }
  return binding === "tenant" ? tenant : principal;
}

export const fieldFor = (source: ValueSource, column: string) => (source.arg ? `action.${source.arg}` : column);

/** The columns that tie a row to the key's tenant and principal, with the values that they must hold. */
export async function scopeOf(
  table: Table,
  { tenant_column: tenantColumn, where }: StepSettings,
  subject: Subject,
): Promise<Cells> {
  const bindings = Object.entries(where).flatMap(([name, { binding }]) =>
    binding === "tenant" || binding === "principal" ? [[name, binding] as const] : [],
  );
  const scope: Cells = {};
  for (const [name, binding] of tenantColumn ? [...bindings, [tenantColumn, "tenant"] as const] : bindings) {
    const value = subject[binding];
    if (value === null) throw new Refusal("forbidden", `This capability needs a key that has a ${binding}.`);
    const cell = await table.cast(value, name, binding);
    // Or the tenants "1.0" and "1" would share their rows.
    if (String(shown(table.session.dialect, cell, table.column(name))) !== value) {
      throw new Refusal("forbidden", `This key's ${binding} is not written as column ${name} holds it.`);
    }
    scope[name] = cell;
  }
  return scope;
}
