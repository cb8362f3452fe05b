import { systemIn } from "../core/actor";
import type { Status } from "../core/lifecycle/status";
import { REVISABLE } from "../core/lifecycle/status";
import { log } from "../store/log";
import type { Store } from "../store/store";
import { withWorkspace } from "../store/write";
import { logChange } from "../workspace/administer";
import { currentSnapshot } from "../workspace/snapshot";
import { runCommand } from "../writer/run-command";

const AT_ONCE = 500;
const OPEN: readonly Status[] = [...REVISABLE, "executing", "unknown"];

async function markOpenProposals(store: Store, workspaceId: number, since: number): Promise<void> {
  for (const status of OPEN) {
    for (let after = 0; ; ) {
      const rows = await store.read.proposal.findMany({
        where: { workspaceId, status, id: { gt: after } },
        select: { id: true },
        orderBy: { id: "asc" },
        take: AT_ONCE,
      });
      await Promise.all(
        rows.map(({ id }) =>
          runCommand(store, systemIn(workspaceId), id, { type: "restored", since }).catch((error) => {
            // A state that is not JSON can never run either, and must not keep the server from starting.
            if (!(error instanceof SyntaxError)) throw error;
            log.error({ workspace: workspaceId, proposal: id }, "A stored proposal cannot be read");
          }),
        ),
      );
      const last = rows.at(-1);
      if (!last) break;
      after = last.id;
    }
  }
}

/**
 * Makes a store that has gone back in time safe to serve, if it has. A server does this before anything else, so
 * a restore that was cut off is finished. Answers with who has access in each workspace.
 */
export async function finishRestore(store: Store) {
  const { behindSince } = await store.read.installation.findUniqueOrThrow({ where: { id: 1 } });
  if (!behindSince) return [];

  await store.transaction(async (db) => {
    await db.session.deleteMany();
    await db.link.deleteMany();
  });
  const access = [];
  for (const { id, slug } of await store.read.workspace.findMany({ orderBy: { id: "asc" } })) {
    const { roster } = await currentSnapshot(store, id);
    const tokens = await store.read.token.findMany({ where: { workspaceId: id } });
    const live = {
      members: [...roster.members].map(([email, role]) => `${email} (${role})`),
      keys: [...roster.agents.keys()],
      tokens: tokens.map(({ email, name }) => `${email} (${name})`),
    };
    await withWorkspace(store, id, async (workspace) =>
      logChange(workspace, systemIn(id), "workspace.restored", { from: behindSince.toISOString(), ...live }),
    );
    await markOpenProposals(store, id, behindSince.getTime());
    access.push({ slug, ...live });
  }
  await store.transaction((db) => db.installation.update({ where: { id: 1 }, data: { behindSince: null } }));
  return access;
}
