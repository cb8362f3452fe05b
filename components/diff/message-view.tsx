import type { ReactNode } from "react";
import type { Message } from "@/lib/core/envelope/message";
import { sentenceCase } from "@/lib/core/text";
import { Panel } from "../ui/panel";
import { Text } from "../ui/text";

export function MessageView({
  message: { recipients, subject, body },
  source,
}: {
  message: Message;
  source: ReactNode;
}) {
  const headers = recipients.map(([field, addresses]) => [sentenceCase(field), addresses.join(", ")] as const);
  if (subject !== null) headers.push(["Subject", subject]);
  return (
    <Panel title="Message" aside={source}>
      <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-4 gap-y-1 border-line border-b px-3 py-2.5">
        {headers.map(([name, value]) => (
          <div key={name} className="contents">
            <dt className="text-muted">{name}</dt>
            <dd className={name === "Subject" ? "font-semibold" : undefined}>
              <Text>{value}</Text>
            </dd>
          </div>
        ))}
      </dl>
      <p className="px-3 py-3 leading-relaxed [&_bdi]:block">
        <Text>{body}</Text>
      </p>
    </Panel>
  );
}
