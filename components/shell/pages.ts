import type { Role } from "@/lib/core/actor";
import type { Permission } from "@/lib/core/permissions";
import { roleMay } from "@/lib/core/permissions";

interface PageEntry {
  to: string;
  label: string;
  needs: Permission;
}

const PAGES: PageEntry[] = [
  { to: "files", label: "Files", needs: "readFiles" },
  { to: "insights", label: "Insights", needs: "read" },
  { to: "audit", label: "Audit log", needs: "audit" },
];

const SETTINGS_TABS: PageEntry[] = [
  { to: "settings/members", label: "Members", needs: "administer" },
  { to: "settings/keys", label: "Agent keys", needs: "administer" },
  { to: "settings/policy", label: "Policy", needs: "administer" },
  { to: "settings/deliveries", label: "Deliveries", needs: "administer" },
  { to: "settings/workspaces", label: "Workspaces", needs: "administer" },
  { to: "settings/account", label: "Account", needs: "ownAccount" },
  { to: "settings/tokens", label: "Personal tokens", needs: "ownAccount" },
];

export const pagesFor = (role: Role) => PAGES.filter(({ needs }) => roleMay(role, needs));
export const settingsTabsFor = (role: Role) => SETTINGS_TABS.filter(({ needs }) => roleMay(role, needs));
