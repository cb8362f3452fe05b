let charges = 0;

/** A small envelope, different each time so that none is taken for a duplicate. */
export function refund(fields = {}, action = {}) {
  return {
    target_system: { name: "stripe", operation: "refund" },
    action: { charge: `ch_${++charges}`, amount_cents: 1000, ...action },
    ...fields,
  };
}
