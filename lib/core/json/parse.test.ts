import fc from "fast-check";
import { expect, test } from "vitest";
import { refusal } from "../../testing/world";
import { differences, withValueAt } from "./leaves";
import { parseJson } from "./parse";
import { canonicalJson, indentedJson, stringifyJson } from "./stringify";

test.each(["9007199254740993", "19.90", "-0", "1E400", "0e+1", "1.0e-7", "0.1", "42"])(
  "%s comes back digit for digit",
  (number) => {
    expect(stringifyJson(parseJson(`{"n": [${number}]}`))).toBe(`{"n":[${number}]}`);
  },
);

test("it reads and writes any document as JSON.parse does", () => {
  fc.assert(
    fc.property(fc.json({ stringUnit: "binary", maxDepth: 5 }), (text) => {
      expect(JSON.parse(stringifyJson(parseJson(text)))).toEqual(JSON.parse(text));
      expect(canonicalJson(parseJson(indentedJson(parseJson(text))))).toBe(canonicalJson(parseJson(text)));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("it accepts exactly the damaged documents that JSON.parse accepts", () => {
  const accepts = (parse, text) => {
    try {
      parse(text);
      return true;
    } catch {
      return false;
    }
  };
  const source = '{"alpha": [1, -2.5e3, true, null], "beta": {"c": "x\\n\\u00e9\\\\"}}';
  for (let at = 0; at < source.length; at++) {
    for (const replacement of ["", ...' "\\,:[]{}0-.e\n\t']) {
      const text = source.slice(0, at) + replacement + source.slice(at + 1);
      expect(accepts(parseJson, text), text).toBe(accepts(JSON.parse, text));
    }
  }
});

test("keys that mean something to JavaScript are ordinary keys", () => {
  const text = '{"__proto__":{"admin":true},"constructor":1,"toJSON":2,"text":"3"}';
  const parsed = parseJson(text);
  expect(stringifyJson(parsed)).toBe(text);
  expect(parsed.admin).toBeUndefined();
  expect(stringifyJson(withValueAt(parsed, ["constructor"], 5))).toBe(text.replace(":1", ":5"));
});

test("NUL and half an emoji are kept", () => {
  expect(stringifyJson(parseJson('"a\\u0000\\ud83d"'))).toBe('"a\\u0000\\ud83d"');
});

test.each([
  ['{"a": {"b": 1, "b": 1}}', "a.b: This key is repeated"],
  ['{"a": [], "a": {}}', "a: This key is repeated"],
  ['{"a": 1, "\\u0061": 2}', "a: This key is repeated"],
  ['{"rate": NaN}', "rate: NaN is not JSON. Send null or a string."],
  ['{"rate": -Infinity}', "-Infinity is not JSON"],
  ['{"a": 1,\n}', "line 2, column 1"],
  ["", "The body is empty"],
])("%j is refused with its cause", async (text, cause) => {
  expect(await refusal(() => parseJson(text))).toMatchObject({
    code: "invalid_json",
    message: expect.stringContaining(cause),
  });
});

test("nesting stops at 64, however deep the text goes", async () => {
  const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
  expect(stringifyJson(parseJson(nested(64)))).toBe(nested(64));
  for (const depth of [65, 1_000_000]) expect((await refusal(() => parseJson(nested(depth)))).code).toBe("too_large");
});

test("canonical text sorts keys and keeps numbers as written", () => {
  expect(canonicalJson(parseJson('{"b": 1.50, "a": {"10": 1, "9": "é"}}'))).toBe('{"a":{"10":1,"9":"é"},"b":1.50}');
});

test("key order is no difference, but a type, a spelling or an absence is", () => {
  const found = differences(
    parseJson('{"a":1,"b":2,"c":null,"d":1.0,"e":[1]}'),
    parseJson('{"b":2,"a":"1","d":1.00,"e":[1,2]}'),
  );
  expect(found.map(({ path }) => path.join("."))).toEqual(["a", "c", "d", "e.1"]);
});
