import { type Document, visit } from "yaml";
import type { Json } from "./value";
import { numberAsWritten } from "./value";

const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;

/** YAML's own reading would round a 64-bit id, and take the postcode 01067 for 1067. */
export function exactValuesOf(document: Document): Json {
  visit(document, {
    Scalar(key, node) {
      if (key === "key" || typeof node.value !== "number" || !node.source) return;
      node.value = JSON_NUMBER.test(node.source) ? numberAsWritten(node.source) : node.source;
    },
  });
  return document.toJS();
}
