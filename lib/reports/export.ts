import { createHash } from "node:crypto";
import { z } from "zod";
import type { Actor } from "../core/actor";
import { closedObject, oneOf, optional, parseInput } from "../core/fields";
import { requirePermission } from "../core/permissions";
import { refuseField } from "../core/refusal";
import { iso } from "../core/time";
import { hashedEventText } from "../store/chain";
import type { Row } from "../store/database";
import type { Store } from "../store/store";
import { administer, logAction } from "../workspace/administer";
import { type Entry, firstMentionsAndApprovals, withContents } from "./contents";
import { csvHeader, csvRows } from "./csv";
import { eventFilters, rangeOf, streamEvents, whereEvents } from "./events";
import { type Checkpoint, signCheckpoint } from "./signing";

export const exportInput = closedObject({
  ...eventFilters,
  format: optional(oneOf(["jsonl", "csv"])),
  content: optional(z.union([z.boolean(), z.stringbool()], "Must be true or false.")),
});

const MEDIA_TYPES = { jsonl: "application/x-ndjson; charset=utf-8", csv: "text/csv; charset=utf-8" };

export interface AuditExport {
  filename: string;
  mediaType: string;
  chunks: AsyncGenerator<string>;
}

/** Logs the export, then streams the log as it stood at that moment. */
export async function exportAudit(store: Store, actor: Actor, input: unknown): Promise<AuditExport> {
  requirePermission(actor, "audit");
  const { format = "jsonl", content = false, ...filters } = parseInput(exportInput, input);
  const { from, to, type, proposal } = filters;
  if (from !== undefined && to !== undefined && from > to) throw refuseField("from", "Must not be later than to.");
  const query = {
    content,
    ...(from !== undefined && { from: iso(from) }),
    ...(to !== undefined && { to: iso(to) }),
    ...(type && { type }),
    ...(filters.actor && { actor: filters.actor }),
    ...(proposal && { proposal }),
  };

  const { slug, head } = await administer(store, actor, "audit", async (workspace) => {
    logAction(workspace, actor, "audit.exported", { format, ...query });
    return workspace;
  });
  const where = whereEvents(actor, filters);
  const range = await rangeOf(store, actor.workspaceId, filters, head.seq);
  const entries = entriesOf(store, streamEvents(store, { workspaceId: actor.workspaceId, where, ...range }), content);
  const about = {
    workspace: slug,
    query,
    contiguous: Object.keys(where).length === 0,
    head_seq: head.seq,
    head_hash: head.hash,
  };

  return {
    filename: `countersign-${slug}-${iso(head.at).slice(0, 10)}.${format}`,
    mediaType: MEDIA_TYPES[format],
    chunks: format === "csv" ? asCsv(entries, content) : asJsonl(store, entries, about),
  };
}

async function* entriesOf(store: Store, pages: AsyncIterable<Row.Event[]>, content: boolean): AsyncGenerator<Entry[]> {
  const wanted = firstMentionsAndApprovals();
  for await (const events of pages) {
    if (content) yield* withContents(store, events, wanted, { outcomes: true });
    else yield events.map((event) => ({ event, extras: {} }));
  }
}

async function* asCsv(pages: AsyncIterable<Entry[]>, content: boolean): AsyncGenerator<string> {
  yield csvHeader(content);
  for await (const entries of pages) yield csvRows(entries, content);
}

type About = Pick<Checkpoint, "workspace" | "query" | "contiguous" | "head_seq" | "head_hash">;

async function* asJsonl(store: Store, pages: AsyncIterable<Entry[]>, about: About): AsyncGenerator<string> {
  const digest = createHash("sha256");
  let count = 0;
  let first: Row.Event | undefined;
  let last: Row.Event | undefined;
  for await (const entries of pages) {
    const text = escapeLineBreaks(entries.map((entry) => lineOf(about.workspace, entry)).join(""));
    digest.update(text);
    count += entries.length;
    first ??= entries[0]?.event;
    last = entries.at(-1)?.event;
    yield text;
  }
  const checkpoint = signCheckpoint(store.secret, {
    type: "checkpoint",
    ...about,
    count,
    first_seq: first?.seq ?? null,
    last_seq: last?.seq ?? null,
    last_hash: last?.hash ?? null,
    digest: `sha256:${digest.digest("hex")}`,
    signed_at: iso(store.clock.now()),
  });
  yield `${escapeLineBreaks(JSON.stringify(checkpoint))}\n`;
}

function lineOf(workspace: string, { event, extras }: Entry): string {
  return `${hashedEventText(workspace, event, { ...extras })}\n`;
}

/** JSON allows these unescaped, but Python and newer Node split lines at them. */
function escapeLineBreaks(json: string): string {
  return json.replace(/[\u0085\u2028\u2029]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
