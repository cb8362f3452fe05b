import { Download } from "lucide-react";
import { useState } from "react";
import { dataUrl, type Filters } from "../data/queries";
import { useWorkspace } from "../shell/workspace-context";
import { buttonClass } from "../ui/button";
import { CopyBox } from "../ui/copy-box";
import { Checkbox } from "../ui/field";

interface Props {
  filters: Filters;
  publicKey: string;
  /** Answers whether to go on. */
  onExport(): boolean;
}

export function ExportPanel({ filters, publicKey, onExport }: Props) {
  const { slug } = useWorkspace();
  const [content, setContent] = useState(false);
  const link = (format: string) => (
    <a
      href={dataUrl(slug, "export", { ...filters, format, content: String(content) })}
      download
      onClick={(event) => onExport() || event.preventDefault()}
      className={buttonClass()}
    >
      <Download size={14} /> Export {format.toUpperCase()}
    </a>
  );

  return (
    <div className="grid grid-cols-1 gap-3 rounded-lg border border-line p-3">
      <div className="flex flex-wrap items-center justify-between gap-3">
        <Checkbox
          label="Include content"
          hint="Envelopes, results and outcomes. These may hold secrets."
          checked={content}
          onChange={(event) => setContent(event.target.checked)}
        />
        <div className="flex gap-2">
          {link("csv")}
          {link("jsonl")}
        </div>
      </div>
      <details>
        <summary className="w-fit cursor-pointer text-link text-xs">How an auditor verifies a JSONL export</summary>
        <div className="mt-2">
          <CopyBox
            label="Offline, with this server's public key"
            text={`countersign audit verify FILE --public-key ${publicKey}`}
          />
        </div>
      </details>
    </div>
  );
}
