import { expect, test } from "vitest";
import { parseEnvelope } from "../core/envelope/revision";
import { parseJson } from "../core/json/parse";
import { refund } from "../testing/envelopes.js";
import { policyOf } from "../testing/policy";
import { boundsOn } from "./bounds";

function allowedAfter(approved) {
  const when = boundsOn(approved.map((text) => parseJson(text))).join(" && ");
  const rules = [{ name: "drafted", target: "stripe", operation: "refund", when, outcome: "allow" }];
  const [rule] = policyOf({ rules }).rules;
  return (action) => {
    const { envelope } = parseEnvelope(JSON.stringify(refund({ action: "HERE" })).replace('"HERE"', action));
    return rule.matches({ envelope, agent: "bot", tenant: null }) === true;
  };
}

test.for([
  ["a missing amount", ['{"a":1}', '{"a":9}', '{"b":true}'], ['{"a":5}'], ['{"a":10}', '{"b":true}']],
  ["a null", ['{"a":null}', '{"a":1}', '{"a":9}'], ['{"a":9}'], ['{"a":10}', '{"a":null}']],
  ["an exponent", ['{"a":1e3}', '{"a":2}'], ['{"a":1000}'], ['{"a":1001}', '{"a":1}']],
  ["amounts as text", ['{"a":"19.90"}', '{"a":"5"}'], ['{"a":"19.9"}', '{"a":6}'], ['{"a":"19.91"}', '{"a":"all"}']],
  [
    "accounts that repeat",
    ['{"to":"11"}', '{"to":"88"}', '{"to":"11"}', '{"to":"88"}'],
    ['{"to":"88"}'],
    ['{"to":"55"}'],
  ],
  ["numbered hosts", ['{"on":"db-test1"}', '{"on":"db-test2"}'], ['{"on":"db-test30"}'], ['{"on":"db-prod1"}']],
  [
    "random ids",
    ['{"c":"ch_3Nk91xQ7bT2a"}', '{"c":"ch_9Zk11aQ7bT2b"}'],
    ['{"c":"ch_1Aa00000000z"}'],
    ['{"c":"ch_all"}'],
  ],
  ["an object for a list", ['{"args":["status"]}'], ['{"args":["status"]}'], ['{"args":{"status":"; rm"}}']],
  ["a rare field", ['{"a":1}', '{"a":1}', '{"a":1,"tip":2}'], ['{"a":1}', '{"a":1,"tip":2}'], ['{"a":1,"tip":3}']],
  [
    "ids",
    ['{"account_id":9007199254740993,"order_id":1}', '{"account_id":9007199254740993,"order_id":2}'],
    ['{"account_id":9007199254740993,"order_id":77}'],
    ['{"account_id":9007199254740992,"order_id":1}'],
  ],
  [
    "lists",
    ['{"in":[{"c":1},{"c":5}],"to":["u_1"]}', '{"in":[],"to":["u_2"]}'],
    ['{"in":[{"c":3}],"to":["u_3"]}'],
    [
      '{"in":[{"c":6}],"to":["u_1"]}',
      '{"in":[{"c":1},{"c":1},{"c":1}],"to":["u_1"]}',
      '{"in":[],"to":["u_1","u_2"]}',
      '{"in":[],"to":[]}',
      '{"in":[{"c":1,"d":1}],"to":["u_1"]}',
    ],
  ],
])("bounds hold with %s", ([, approved, within, beyond]) => {
  expect([...within, ...beyond].filter(allowedAfter(approved))).toEqual(within);
});

test.for([
  ['{"command":"ls"}', '{"command":"git status"}', "free text in command"],
  ['{"n":3000,"currency":"jpy"}', '{"n":20,"currency":"usd"}', "more than one currency"],
  ['{"a":1}', '{"a":1e999}', "a very long number in a"],
  ['{"a":[{"b":[1]}]}', '{"a":[{"b":[2]}]}', "the list b inside another list"],
  ["{}", JSON.stringify({ ...Array(51).fill(1) }), "more than 50 fields"],
])("what cannot be bounded is refused: %s and %s", ([one, other, cause]) => {
  expect(() => allowedAfter([one, other])).toThrow(cause);
});
