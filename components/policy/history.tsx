import Link from "next/link";
import { useState } from "react";
import type { SettingsHistory } from "@/lib/settings/versions";
import { TextDiff } from "../diff/text-diff";
import { TextButton } from "../ui/button";
import { Section } from "../ui/page";
import { Time } from "../ui/time";

interface Props {
  versions: SettingsHistory;
  onRestore(text: string): void;
}

export function History({ versions, onRestore }: Props) {
  const [opened, setOpened] = useState<number | null>(null);
  const oldest = versions.at(-1)?.version ?? 1;
  if (versions.length === 0) return null;
  return (
    <Section title="History">
      <ol className="divide-y divide-line rounded-lg border border-line">
        {versions.map(({ version, author, at, text, previous }) => (
          <li key={version} className="grid grid-cols-1 gap-2 px-3 py-2">
            <div className="flex flex-wrap items-baseline gap-x-3 gap-y-1">
              <span className="font-medium">Version {version}</span>
              <span className="wrap-anywhere mr-auto text-muted">
                by {author}, <Time at={at} as="minute" />
              </span>
              <TextButton
                aria-expanded={opened === version}
                onClick={() => setOpened(opened === version ? null : version)}
              >
                {opened === version ? "Hide" : "Show"} changes
              </TextButton>
              <TextButton onClick={() => onRestore(text)}>Use as the draft</TextButton>
            </div>
            {opened === version && (
              <TextDiff title={`Version ${version - 1} to ${version}`} before={previous} after={text} />
            )}
          </li>
        ))}
      </ol>
      {oldest > 1 && (
        <Link href={`?before=${oldest}`} prefetch={false} scroll={false} className="text-link text-xs underline">
          Older versions
        </Link>
      )}
    </Section>
  );
}
