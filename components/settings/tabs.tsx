"use client";

import { useSelectedLayoutSegment } from "next/navigation";
import { settingsTabsFor } from "../shell/pages";
import { useWorkspace } from "../shell/workspace-context";
import { Tabs } from "../ui/tabs";

export function SettingsTabs() {
  const current = `settings/${useSelectedLayoutSegment()}`;
  const tabs = settingsTabsFor(useWorkspace().role).map(({ to, label }) => ({ to, label, isCurrent: to === current }));
  return <Tabs label="Settings" tabs={tabs} className="-mt-3" />;
}
