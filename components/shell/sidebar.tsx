import { clsx } from "clsx";
import { ChevronsUpDown } from "lucide-react";
import Link from "next/link";
import { usePathname, useRouter, useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { roleName } from "@/lib/core/permissions";
import type { Overview } from "@/lib/core/view/list";
import { VIEW_NAMES } from "@/lib/core/view/list";
import { signOut } from "../account/browser-auth";
import { inboxUrl, VIEWS, viewNamed } from "../inbox/views";
import { Badge } from "../ui/badge";
import { pageUrl } from "../ui/page-link";
import { pagesFor, settingsTabsFor } from "./pages";
import { ShortcutsButton } from "./shortcuts";
import { ignoreLetters } from "./use-shortcut";
import { useWorkspace } from "./workspace-context";

const ITEM =
  "flex h-8 w-full cursor-pointer items-center justify-between rounded-md px-2.5 text-muted hover:bg-hover max-lg:h-11";

interface Props {
  workspaces: { slug: string; name: string }[];
  counts: Overview["views"] | undefined;
  onNavigate(): void;
}

export function Sidebar({ workspaces, counts, onNavigate }: Props) {
  const { slug, email, role } = useWorkspace();
  const router = useRouter();
  const section = usePathname().split("/")[3];
  const currentView = viewNamed(useSearchParams().get("view"), role);

  const item = (href: string, isCurrent: boolean, content: ReactNode) => (
    <li key={href}>
      <Link
        href={href}
        prefetch={false}
        onClick={onNavigate}
        aria-current={isCurrent ? "page" : undefined}
        className={clsx(ITEM, isCurrent && "bg-hover font-semibold text-ink!")}
      >
        {content}
      </Link>
    </li>
  );

  return (
    <nav
      aria-label="Workspace"
      className="flex h-full flex-col gap-4 overflow-y-auto border-line bg-sunken p-2.5 lg:border-r"
    >
      <div className="relative">
        <select
          aria-label="Switch workspace"
          value={slug}
          onKeyDown={ignoreLetters}
          onChange={(event) => router.push(`/w/${event.target.value}/proposals`)}
          className="h-9 w-full cursor-pointer appearance-none truncate rounded-md bg-sunken pr-8 pl-2.5 font-semibold hover:bg-hover"
        >
          {workspaces.map((one) => (
            <option key={one.slug} value={one.slug}>
              {one.name}
            </option>
          ))}
        </select>
        <ChevronsUpDown size={14} className="pointer-events-none absolute top-2.75 right-2.5 text-muted" />
      </div>

      <ul className="grid gap-0.5">
        {VIEW_NAMES.map((view) => {
          const count = counts?.[view] ?? 0;
          const shown = count.toLocaleString("en");
          return item(
            inboxUrl(slug, { view }),
            section === "proposals" && view === currentView,
            <>
              {VIEWS[view].label}
              {count > 0 &&
                view !== "history" &&
                (view === "attention" ? (
                  <Badge tone="bad">{shown}</Badge>
                ) : (
                  <span className="tabular-nums">{shown}</span>
                ))}
            </>,
          );
        })}
      </ul>
      <ul className="grid gap-0.5">
        {pagesFor(role).map(({ to, label }) => item(pageUrl(slug, to), section === to, label))}
        {item(pageUrl(slug, settingsTabsFor(role)[0]?.to ?? ""), section === "settings", "Settings")}
      </ul>

      <div className="mt-auto grid grid-cols-1 gap-0.5 text-xs">
        <p className="truncate px-2.5 pb-1" title={email}>
          {email}
          <span className="block text-muted">{roleName(role)}</span>
        </p>
        <ShortcutsButton className={clsx(ITEM, "max-lg:hidden")} />
        <button type="button" className={ITEM} onClick={signOut}>
          Sign out
        </button>
      </div>
    </nav>
  );
}
