import { appendTo } from "@/lib/core/lists";

export interface Group<Item> {
  name: string;
  items: Item[];
}

/** By name, so that a group stays where it is as it fills and empties. */
export function groupsOf<Item>(items: Item[], nameOf: (item: Item) => string): Group<Item>[] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const name = nameOf(item);
    appendTo(groups, name, item);
  }
  return [...groups].map(([name, members]) => ({ name, items: members })).sort((a, b) => a.name.localeCompare(b.name));
}
