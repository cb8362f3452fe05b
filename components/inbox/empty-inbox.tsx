import { clsx } from "clsx";
import Link from "next/link";
import { roleMay } from "@/lib/core/permissions";
import { SAMPLE_WORKSPACE } from "@/lib/core/view/list";
import { useWorkspace } from "../shell/workspace-context";
import { CopyBox } from "../ui/copy-box";

export function EmptyInbox({ className }: { className: string }) {
  const { slug, role, url, hasSample } = useWorkspace();
  const request = `curl ${url}/api/v1/proposals \\
  -H "Authorization: Bearer $COUNTERSIGN_KEY" \\
  -d '{"target_system": {"name": "stripe", "operation": "refund"},
       "action": {"charge": "ch_1001", "amount_cents": 1500}}'`;

  return (
    <div className={clsx("grid w-full max-w-2xl grid-cols-1 gap-4 p-6", className)}>
      <div>
        <h2 className="font-semibold text-base">Send a proposal</h2>
        <p className="mt-1 text-muted">
          An agent says what it wants to do, and waits here for a decision.{" "}
          {roleMay(role, "administer") ? (
            <Link href={`/w/${slug}/settings/keys`} prefetch={false} className="text-link underline">
              Create an agent key
            </Link>
          ) : (
            "Ask an Admin for an agent key"
          )}
          , put it in <code className="font-mono text-xs">COUNTERSIGN_KEY</code>, and try it:
        </p>
      </div>
      <CopyBox label="Request" text={request} />
      {hasSample && slug !== SAMPLE_WORKSPACE && (
        <p className="text-muted">
          Or look around{" "}
          <Link href={`/w/${SAMPLE_WORKSPACE}/proposals`} prefetch={false} className="text-link underline">
            the sample workspace
          </Link>
          .
        </p>
      )}
    </div>
  );
}
