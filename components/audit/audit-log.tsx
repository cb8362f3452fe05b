"use client";

import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { useRef, useState } from "react";
import { type AuditEvent, EVENT_TYPES } from "@/lib/core/event";
import { eventsQuery, type Filters } from "../data/queries";
import { useWorkspace } from "../shell/workspace-context";
import { Button } from "../ui/button";
import { Input, Select } from "../ui/field";
import { ErrorNotice } from "../ui/notice";
import { Loading } from "../ui/page";
import { ProposalLink } from "../ui/page-link";
import { ShowOlder } from "../ui/show-older";
import { Table } from "../ui/table";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import { describeEvent } from "./describe-event";
import { ExportPanel } from "./export-panel";

const FILTERS = ["type", "actor", "proposal", "from", "to"];
const NOUNS = [...new Set(EVENT_TYPES.map((type) => type.split(".")[0]))];

export function AuditLog({ publicKey }: { publicKey: string }) {
  const { slug } = useWorkspace();
  const query = useSearchParams();
  const filters: Filters = Object.fromEntries(FILTERS.map((name) => [name, query.get(name) ?? ""]));
  const events = useInfiniteQuery({ ...eventsQuery(slug, filters), placeholderData: keepPreviousData });

  // An export goes by what is in the fields, whether or not Filter has been pressed.
  const form = useRef<HTMLFormElement>(null);
  const [fields, setFields] = useState({ query, typed: filters });
  const { typed } = fields;
  if (fields.query !== query) setFields({ query, typed: filters });
  const field = (name: string) => ({
    name,
    value: typed[name],
    onChange: (event: { target: { value: string } }) =>
      setFields({ query, typed: { ...typed, [name]: event.target.value } }),
  });

  /** False if a date is half typed, which the browser gives as none. */
  function apply(): boolean {
    if (!form.current?.reportValidity()) return false;
    history.replaceState(null, "", `?${new URLSearchParams(Object.entries(typed).filter(([, value]) => value))}`);
    return true;
  }

  return (
    <>
      <form
        ref={form}
        onSubmit={(event) => {
          event.preventDefault();
          apply();
        }}
        className="grid grid-cols-2 items-end gap-3 md:grid-cols-3 xl:grid-cols-[1.3fr_1.3fr_0.7fr_1fr_1fr_auto]"
      >
        <Select label="Event" {...field("type")}>
          <option value="">All events</option>
          {NOUNS.map((noun) => (
            <optgroup key={noun} label={noun}>
              <option value={`${noun}.*`}>All {noun} events</option>
              {EVENT_TYPES.filter((type) => type.startsWith(`${noun}.`)).map((type) => (
                <option key={type}>{type}</option>
              ))}
            </optgroup>
          ))}
        </Select>
        <Input label="Actor" placeholder="Email or agent" {...field("actor")} />
        <Input label="Proposal" placeholder="Number" {...field("proposal")} className="max-md:order-1" />
        <Input label="From (UTC)" type="date" {...field("from")} />
        <Input label="To (UTC)" type="date" {...field("to")} />
        <Button type="submit" className="max-md:order-1 max-md:h-9!">
          Filter
        </Button>
      </form>
      <ErrorNotice error={events.error} />
      {!events.error && <ExportPanel onExport={apply} filters={typed} publicKey={publicKey} />}
      {events.isPending && <Loading label="Loading events" />}
      {events.data && (
        <Table
          items={events.data.pages.flatMap((page) => page.items)}
          keyOf={(event) => event.seq}
          empty="No events match these filters."
          columns={[
            { header: "No.", cell: (event) => <span className="text-muted tabular-nums">{event.seq}</span> },
            { header: "Local time", cell: (event) => <Time at={event.at} as="second" /> },
            {
              header: "Event",
              cell: (event) => <code className="whitespace-nowrap font-mono text-xs">{event.type}</code>,
            },
            { header: "What happened", cell: (event) => <EventLine event={event} /> },
          ]}
        />
      )}
      <ShowOlder query={events} />
    </>
  );
}

function EventLine({ event }: { event: AuditEvent }) {
  const { who, what, where, words } = describeEvent(event);
  return (
    <>
      {event.proposal && (
        <ProposalLink id={event.proposal} className="block text-link hover:underline">
          #{event.proposal} <Text>{"title" in event.data ? event.data.title : ""}</Text>
        </ProposalLink>
      )}
      <span className="font-medium">{who}</span> <Text>{what}</Text> <span className="text-muted">{where}</span>
      {words && (
        <p className="text-muted">
          “<Text limit={400}>{words}</Text>”
        </p>
      )}
    </>
  );
}
