import assert from "node:assert/strict";
import { test } from "node:test";
import { JsonNumber, parseJson, RawJson, stringifyJson } from "hookferry";

test("every number keeps its text through a read and a write", () => {
  const numbers = [
    "12345678901234567890",
    "9007199254740993",
    "100000000000000000000",
    "0.1000000000000000055",
    "1.10",
    "1.0",
    "-0",
    "1E3",
    "1e400",
  ];
  for (const number of numbers) {
    const text = `{"a":[${number},"${number}","\\"${number}\\\\"],"${number}":{"b":${number}}}`;
    assert.equal(stringifyJson(parseJson(text)), text);
    assert.deepEqual(parseJson(number), new JsonNumber(number));
  }
});

test("a number that fits stays a number", () => {
  assert.deepEqual(parseJson("[0, -12, 19.99, 9007199254740991, 1e-7]"), [0, -12, 19.99, 9007199254740991, 1e-7]);
});

test("a JsonNumber converts only if nothing is lost", () => {
  assert.deepEqual(
    ["1.10", "1E3", "0.0", "-2.50"].map((text) => Number(new JsonNumber(text))),
    [1.1, 1000, 0, -2.5],
  );
  for (const text of ["12345678901234567890", "0.1000000000000000055", "1e400", "1e-400"]) {
    assert.throws(() => Number(new JsonNumber(text)), RangeError);
    assert.equal(`${new JsonNumber(text)}`, text);
  }
});

test("bigints, dates and raw text are written exactly", () => {
  const value = { a: 12345678901234567890n, b: new RawJson('{ "$&": 1.10 }'), c: new Date(0), d: undefined };
  assert.equal(stringifyJson(value), '{"a":12345678901234567890,"b":{ "$&": 1.10 },"c":"1970-01-01T00:00:00.000Z"}');
});

test("what a toJSON gives is written exactly too", () => {
  const value = [new JsonNumber("1.10"), 12345678901234567890n].map((amount) => ({ toJSON: () => amount }));
  assert.equal(stringifyJson(value), "[1.10,12345678901234567890]");
});

test("what is not JSON is refused", () => {
  assert.throws(() => stringifyJson({ since: new Date("yesterday") }), /since: the date is invalid/);
  assert.throws(() => stringifyJson({ total: Number.NaN }), /total: JSON has no NaN/);
  assert.throws(() => new RawJson('1, "tenant": "other"'), SyntaxError);
  assert.throws(() => new JsonNumber("01"), SyntaxError);
  assert.throws(() => parseJson("{1.10: 2}"), SyntaxError);
});

test("a key named __proto__ stays data, and a large body is read", () => {
  assert.deepEqual(Object.keys(parseJson<object>('{"__proto__": {"a": 1.10}}')), ["__proto__"]);
  const text = `["${'\\"'.repeat(2 << 20)}",1.10]`;
  assert.ok(stringifyJson(parseJson(text)) === text);
});
