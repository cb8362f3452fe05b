import type { FileChange } from "../../core/envelope/changes";
import { parseInput } from "../../core/fields";
import type { FileEdit } from "../../core/files/edits";
import { editsIn, fileEdit } from "../../core/files/edits";
import { whyLocked } from "../../core/files/folders";
import { merge } from "../../core/files/merge";
import type { Json, JsonObject } from "../../core/json/value";
import { whyStale } from "../../core/lifecycle/execute";
import type { Finding } from "../../core/lifecycle/finding";
import { RECORD_UNCHANGED } from "../../core/lifecycle/rechecks";
import { LIMITS } from "../../core/limits";
import { Refusal, refuseField } from "../../core/refusal";
import type { Staging } from "../../core/targets/staging";
import { plural } from "../../core/text";
import type { Db } from "../../store/database";
import { storedJson } from "../../store/formats/upgrade";
import type { Store } from "../../store/store";
import type { LockedWorkspace } from "../../store/write";
import { placeOf, readVersion, whyOutdated, writeFile } from "../../workspace/files/versions";
import type { Snapshot } from "../../workspace/snapshot";
import type { Applied, InsideTarget, Run, Subject } from "../target";

/** An edit whose base is the very text that its diff starts from. */
type Plan = FileEdit[];

const { read: readPlan, write: sealPlan } = storedJson<Plan>("files plan");

function titleOf([first, ...others]: FileChange[]): string {
  if (!first || others.length > 0) return `Change ${plural(others.length + 1, "file")}`;
  return `${first.before === null ? "Create" : first.after === null ? "Delete" : "Edit"} ${first.path}`;
}

/** The workspace's own files. */
export class FilesTarget implements InsideTarget {
  constructor(
    private readonly store: Store,
    private readonly snapshot: Snapshot,
  ) {}

  stage({ envelope }: Subject, previous?: string): Promise<Staging> {
    if (envelope.target_system.operation !== "write") {
      throw refuseField(
        "target_system.operation",
        "Target files has one operation, write, which also creates and deletes.",
      );
    }
    return this.stageEdits(editsIn(envelope.action), {
      title: envelope.summary?.trim(),
      rebase: previous !== undefined,
    });
  }

  async invert({ sealed, written, title }: { sealed: string; written: Json; title: string }): Promise<Staging> {
    const versions = written as number[];
    const inverse = readPlan(sealed).map(async ({ path, text, base_version: base }, index) => ({
      path,
      text: await this.textAt(path, base),
      base_version: text === null ? null : (versions[index] ?? null),
    }));
    return this.stageEdits(await Promise.all(inverse), { title, rebase: true });
  }

  actionOf(sealed: string): JsonObject {
    const [first, ...others] = readPlan(sealed);
    return first && others.length === 0 ? first : { files: readPlan(sealed) };
  }

  async recheck(sealed: string) {
    return { finding: await this.compare(this.store.read, readPlan(sealed)), drift: [] };
  }

  async applyInside(workspace: LockedWorkspace, run: Run): Promise<Applied> {
    const plan = readPlan(run.sealed);
    const finding = await this.compare(workspace.db, plan);
    if (!finding.passed)
      return { findings: [finding], ending: { outcome: "stale", reason: whyStale(finding), drift: [] } };

    const files = [];
    for (const edit of plan)
      files.push(await writeFile(workspace, edit, { actor: run.author, door: null, proposal: run.proposal }));
    return {
      findings: [finding],
      changedFiles: files.filter(({ version }, index) => version !== plan[index]?.base_version).map(({ path }) => path),
      ending: { outcome: "succeeded", result: { files }, written: files.map(({ version }) => version) },
    };
  }

  private async stageEdits(
    edits: FileEdit[],
    options: { title: string | undefined; rebase: boolean },
  ): Promise<Staging> {
    const plan: Plan = [];
    const changes: FileChange[] = [];
    let length = 0;
    for (const asked of edits) {
      const locked = this.whyLocked(asked.path);
      if (locked) throw new Refusal("forbidden", locked);
      const { path, version } = await placeOf(this.store.read, this.snapshot.id, asked.path);
      const isMoved = version !== asked.base_version;
      const edit = { ...(isMoved && options.rebase ? await this.rebase(asked, version) : asked), path };
      const before = await this.textAt(path, edit.base_version);
      if (before === null && edit.text === null)
        throw refuseField("base_version", `To delete ${path}, name its version.`);
      length += (before?.length ?? 0) + (edit.text?.length ?? 0);
      if (length > 2 * LIMITS.bodyBytes)
        throw new Refusal("too_large", "The old and new texts of a proposal's files may be 16 MB in all.");
      plan.push(edit);
      changes.push({ kind: "file", path, before, after: edit.text });
    }

    const { passed, detail } = await this.compare(this.store.read, plan);
    const title = options.title ?? titleOf(changes);
    return {
      changes,
      evidence: [],
      sealed: sealPlan(plan),
      files: plan.map(({ path }) => path),
      title,
      reversible: true,
      outdated: passed ? undefined : (detail ?? ""),
    };
  }

  /** The same edit, made to the file as it is now. */
  private async rebase({ path, text, base_version: base }: FileEdit, version: number | null): Promise<FileEdit> {
    const [was, is] = [await this.textAt(path, base), await this.textAt(path, version)];
    if (was === is) return { path, text, base_version: version };
    const merged =
      was === null || is === null || text === null
        ? { conflict: `it has since been ${is === null ? "deleted" : was === null ? "created" : "edited"}` }
        : merge(was, text, is);
    if ("conflict" in merged) {
      throw new Refusal(
        "stale",
        `${path} cannot be rebased: ${merged.conflict}. Read it again, and propose the edit afresh.`,
      );
    }
    return parseInput(fileEdit, { path, text: merged.text, base_version: version });
  }

  private async textAt(path: string, version: number | null): Promise<string | null> {
    if (version === null) return null;
    const text = await readVersion(this.store.read, this.snapshot.id, path, version);
    if (text === undefined)
      throw refuseField("base_version", `${path} has no version ${version}. Send null to create it.`);
    return text;
  }

  private whyLocked(path: string): string | null {
    return whyLocked(this.snapshot.policy.folders, path);
  }

  private async compare(db: Db, plan: Plan): Promise<Finding> {
    let detail: string | null = null;
    for (const edit of plan) detail ??= this.whyLocked(edit.path) ?? (await whyOutdated(db, this.snapshot.id, edit));
    return { condition: RECORD_UNCHANGED, source: null, passed: detail === null, detail };
  }
}
