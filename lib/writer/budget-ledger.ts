import Big from "big.js";
import { type Budgets, type Charge, NOTHING_SPENT, type Spending } from "../core/policy/budget";
import type { Rule } from "../core/policy/rule";
import type { Prisma } from "../store/database";
import type { LockedWorkspace } from "../store/write";

interface Account {
  /** Running totals at the start of the rule's window, and now. */
  before: Spending;
  total: Spending;
  at: number;
}

/** The budgets of the rules that a batch may charge. It lives under the workspace's lock, so it cannot be overspent. */
export class BudgetLedger {
  private readonly accounts = new Map<string, Account>();
  private readonly entries: Prisma.ChargeCreateManyInput[] = [];

  constructor(private readonly workspace: Pick<LockedWorkspace, "db" | "id" | "now">) {}

  readonly spent: Budgets = (rule) => {
    const { before, total } = this.account(rule);
    return { count: total.count - before.count, sum: total.sum.minus(before.sum) };
  };

  async open(rules: readonly Rule[]): Promise<void> {
    const { now } = this.workspace;
    for (const { name, limit } of rules) {
      if (!limit || this.accounts.has(name)) continue;
      const before = await this.latest(name, { lte: new Date(now - limit.per) });
      const total = await this.latest(name, {});
      this.accounts.set(name, { before, total, at: Math.max(now, total.at) });
    }
  }

  charge({ rule, amount }: Charge): void {
    const account = this.account(rule);
    const total = { count: account.total.count + 1, sum: account.total.sum.plus(amount) };
    account.total = total;
    this.entries.push({
      workspaceId: this.workspace.id,
      rule,
      at: new Date(account.at),
      count: total.count,
      sum: total.sum.toString(),
    });
  }

  async save(): Promise<void> {
    if (this.entries.length > 0) await this.workspace.db.charge.createMany({ data: this.entries });
  }

  private account(rule: string): Account {
    const account = this.accounts.get(rule);
    if (!account) throw new Error(`The budget of rule ${rule} was not opened`);
    return account;
  }

  private async latest(rule: string, at: Prisma.DateTimeFilter) {
    const row = await this.workspace.db.charge.findFirst({
      where: { workspaceId: this.workspace.id, rule, at },
      orderBy: [{ at: "desc" }, { count: "desc" }],
    });
    return row ? { count: row.count, sum: new Big(row.sum), at: row.at.getTime() } : { ...NOTHING_SPENT, at: 0 };
  }
}
