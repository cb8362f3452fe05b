import { SIGNING_SECRET } from "../../testing/receiver.js";

export default function setUp({ receiver }) {
  receiver.answer = () => [200, { outcome: "succeeded" }];
  const settingsFor = (url) => ({ targets: { mailer: { kind: "http", url, secret: "SIGNING" } } });
  return {
    settings: settingsFor(receiver.url),
    retargeted: settingsFor(`${receiver.url}/another`),
    secret: SIGNING_SECRET,
    envelope: { target_system: { name: "mailer", operation: "send" }, action: { to: "a@example.com" } },
    timesApplied: () => receiver.calls.length,
  };
}
