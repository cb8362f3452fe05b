import { gate } from "countersign-client";

const refund = gate({ target: "stripe", operation: "refund" }, async ({ charge, cents }) => {
  return `Refunded ${cents} cents of ${charge}.`; // Runs once, and only as approved.
});
console.log(await refund({ charge: "ch_1001", cents: 1500 }));
