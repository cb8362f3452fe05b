import { ArrowUpRight } from "lucide-react";
import { Text } from "./text";

/** An agent's link. Only http(s) is live, and the label is the real host. */
export function ExternalLink({ url }: { url: string }) {
  const parsed = URL.canParse(url) ? new URL(url) : null;
  if (!parsed || !["http:", "https:"].includes(parsed.protocol)) return <Text limit={300}>{url}</Text>;
  return (
    <a
      href={parsed.href}
      title={parsed.href}
      target="_blank"
      rel="noreferrer noopener"
      className="wrap-anywhere text-link underline"
    >
      {parsed.host}
      <ArrowUpRight size={12} className="inline" />
    </a>
  );
}
