import { z } from "zod";
import type { Person } from "../core/actor";
import { closedObject, parseInput } from "../core/fields";
import type { Store } from "../store/store";
import { administer } from "../workspace/administer";

export async function mailPreference(store: Store, { workspaceId, email }: Person) {
  const { mutedAt } = await store.read.member.findFirstOrThrow({
    where: { workspaceId, email },
  });
  return { isOn: mutedAt === null, isAvailable: store.config.mail !== undefined };
}

/** A person's own choice, for one workspace. */
export function setMailPreference(store: Store, person: Person, input: unknown): Promise<void> {
  return administer(store, person, "ownAccount", async ({ db, id: workspaceId, now }) => {
    const { on } = parseInput(closedObject({ on: z.boolean() }), input);
    await db.member.updateMany({
      where: { workspaceId, email: person.email },
      data: { mutedAt: on ? null : new Date(now) },
    });
  });
}
