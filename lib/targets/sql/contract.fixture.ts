import { billingDatabase, billingSettings } from "../../testing/targets.js";
import { setSecret } from "../../workspace/secrets";
import { prepareTarget } from "../prepare";

export default async function setUp({ world: { store, operator }, database, onTestFinished }) {
  const billing = await billingDatabase("sqlite", database.folder);
  onTestFinished(billing.close);
  await setSecret(store, operator, { name: "BILLING_URL", value: billing.url });
  const settingsFor = (fee) => billingSettings({ waive: { tenant_column: undefined, set: { fee: { value: fee } } } });
  return {
    settings: settingsFor(0),
    retargeted: settingsFor(1),
    secret: billing.url,
    prepare: () => prepareTarget(store, operator, "billing"),
    envelope: { target_system: { name: "billing", operation: "waive" }, action: { ids: [1] } },
    timesApplied: async () => Number(await billing.column("SELECT count(*) FROM invoices WHERE fee = 0")),
    interfere: () => billing.run("UPDATE invoices SET status = 'paid'"),
  };
}
