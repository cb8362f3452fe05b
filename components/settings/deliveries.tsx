"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import type { FormAction } from "@/lib/core/action-result";
import { plural, sentenceCase } from "@/lib/core/text";
import type { DeliveryPage } from "@/lib/notify/deliveries";
import { deliveriesQuery } from "../data/queries";
import { useWorkspace } from "../shell/workspace-context";
import { ActionButton } from "../ui/action-button";
import type { Tone } from "../ui/badge";
import { Badge } from "../ui/badge";
import { CopyBox } from "../ui/copy-box";
import { ErrorNotice } from "../ui/notice";
import { Loading, Section } from "../ui/page";
import { ShowOlder } from "../ui/show-older";
import { Table } from "../ui/table";
import { Time } from "../ui/time";

const STATUSES: Record<string, [string, Tone]> = {
  delivered: ["Delivered", "good"],
  waiting: ["Waiting", "warn"],
  failed: ["Given up", "bad"],
  dropped: ["Not needed", "neutral"],
};

const EXAMPLE = `webhooks:
  archive: { url: "https://hooks.example.com", secret: ARCHIVE_SIGNING, events: ["proposal.*"] }`;

export function Deliveries({ actions }: { actions: Record<"test" | "resend", FormAction> }) {
  const { slug } = useWorkspace();
  const log = useInfiniteQuery(deliveriesQuery(slug));
  const [first] = log.data?.pages ?? [];
  if (!log.data || !first)
    return log.error ? <ErrorNotice error={log.error} /> : <Loading label="Loading deliveries" />;

  return (
    <>
      <Section
        title="Webhooks"
        about={`Each follows the audit log, signed. Mail is ${first.hasMail ? "on" : "off (set COUNTERSIGN_SMTP_URL)"}, and Slack is ${first.hasSlack ? "on" : "off (add slack to the policy)"}.`}
      >
        {first.webhooks.length === 0 ? (
          <CopyBox label="None yet. Add one to the policy:" text={EXAMPLE} />
        ) : (
          <Table
            items={first.webhooks}
            keyOf={({ name }) => name}
            empty=""
            columns={[
              { header: "Name", cell: ({ name }) => <span className="font-medium">{name}</span> },
              { header: "Address", cell: ({ url }) => <code className="font-mono text-xs">{url}</code> },
              {
                header: "Events",
                cell: ({ events, missingSecret }) =>
                  missingSecret ? <Badge tone="bad">Secret {missingSecret} is not set</Badge> : plural(events, "type"),
              },
              {
                header: "Actions",
                isActions: true,
                cell: ({ name }) => (
                  <ActionButton action={actions.test} given={{ name }}>
                    Send a test
                  </ActionButton>
                ),
              },
            ]}
          />
        )}
      </Section>
      <Section
        title="Delivery log"
        about="Webhooks, callbacks and notices of the last 30 days. One that fails is tried again for three days."
      >
        <Table
          items={log.data.pages.flatMap((page) => page.items)}
          keyOf={({ id }) => id}
          empty="Nothing has been sent yet."
          columns={[
            { header: "When", cell: ({ at }) => <Time at={at} as="ago" /> },
            {
              header: "To",
              cell: ({ kind, receiver }) => (kind === "slack" ? "Slack" : `${sentenceCase(kind)} ${receiver}`),
            },
            { header: "About", cell: ({ subject }) => <code className="font-mono text-xs">{subject}</code> },
            { header: "Status", cell: (delivery) => <Outcome {...delivery} /> },
            {
              header: "Actions",
              isActions: true,
              cell: ({ id, status }) =>
                status !== "dropped" && (
                  <ActionButton action={actions.resend} given={{ id }}>
                    Resend
                  </ActionButton>
                ),
            },
          ]}
        />
        <ShowOlder query={log} />
      </Section>
    </>
  );
}

function Outcome({ status, tries, answer }: DeliveryPage["items"][number]) {
  const [label, tone] = STATUSES[status] ?? [status, "neutral"];
  return (
    <>
      <Badge tone={tone}>{`${label}${tries > 1 ? `, ${tries} tries` : ""}`}</Badge>
      {answer && <p className="mt-1 max-w-xs text-muted text-xs">{answer}</p>}
    </>
  );
}
