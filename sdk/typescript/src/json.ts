import { randomUUID } from "node:crypto";

/** What `parseJson` returns. */
export type Json = null | boolean | number | string | JsonNumber | Json[] | { [key: string]: Json };

const numberSyntax = /^-?(0|[1-9]\d*)(?:\.(\d+))?(?:[eE]([+-]?\d+))?$/;
const stringsAndNumbers = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** JSON that you already have as text. It is sent byte for byte. */
export class RawJson {
  readonly text: string;

  constructor(text: string) {
    JSON.parse(text); // Anything but one whole value could change the document around it.
    this.text = text;
  }

  toString(): string {
    return this.text;
  }

  /** `JSON.stringify` writes the text as a string. `stringifyJson` writes it as it is. */
  toJSON(): string {
    return this.text;
  }
}

/** A number that a JavaScript number cannot hold as it is written, such as 12345678901234567890 or 1.10. */
export class JsonNumber extends RawJson {
  constructor(text: string) {
    if (!numberSyntax.test(text)) throw new SyntaxError(`${JSON.stringify(text)} is not a JSON number`);
    super(text);
  }

  /** Lets `Number(n)` and arithmetic work on a number such as 1.10. It throws rather than round. */
  valueOf(): number {
    const value = Number(this.text);
    if (magnitude(String(value)) !== magnitude(this.text)) {
      throw new RangeError(`${this.text} does not fit a JavaScript number; give String(n) to BigInt or to a decimal library`);
    }
    return value;
  }
}

/** Spells equal magnitudes alike: 1.10 and 11e-1 both become "11e-1". */
function magnitude(text: string): string {
  const [, whole, fraction = "", exponent = "0"] = numberSyntax.exec(text) ?? [];
  if (whole === undefined) return text;
  const digits = (whole + fraction).replace(/^0+/, "");
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return end === 0 ? "0" : `${digits.slice(0, end)}e${Number(exponent) - fraction.length + digits.length - end}`;
}

function fitsNumber(text: string): boolean {
  const value = Number(text);
  return String(value) === text && Math.abs(value) <= Number.MAX_SAFE_INTEGER;
}

/** Like `JSON.parse`, except that a number that would be rounded or written differently becomes a `JsonNumber`. */
export function parseJson<T = Json>(text: string): T {
  const parsed = JSON.parse(text);
  // Node.js 20 does not show a reviver a number's text. So those numbers pass as strings, with a prefix that no data can have.
  let prefix = "";
  const marked = text.replace(stringsAndNumbers, (token) => {
    if (token[0] === '"' || fitsNumber(token)) return token;
    prefix ||= randomUUID();
    return `"${prefix}${token}"`;
  });
  if (!prefix) return parsed;
  return JSON.parse(marked, (_, value: unknown) =>
    typeof value === "string" && value.startsWith(prefix) ? new JsonNumber(value.slice(prefix.length)) : value,
  );
}

/**
 * Like `JSON.stringify`, except that a bigint, a `JsonNumber` and a `RawJson` keep every digit, and that NaN, Infinity and an
 * invalid date throw.
 */
export function stringifyJson(value: unknown): string {
  const marker = randomUUID();
  const exact: string[] = [];
  const marked = JSON.stringify(value, function (this: Record<string, unknown>, key: string, converted: unknown) {
    const original = this[key];
    if (typeof converted === "number" && !Number.isFinite(converted)) throw new TypeError(`${key}: JSON has no ${converted}`);
    if (original instanceof Date && converted === null) throw new TypeError(`${key}: the date is invalid`);
    // A class for money may give one of these from its toJSON.
    const kept = [original, converted].find((each) => typeof each === "bigint" || each instanceof RawJson);
    if (kept === undefined) return converted;
    exact.push(String(kept));
    return marker;
  });
  let next = 0;
  return marked.replaceAll(`"${marker}"`, () => exact[next++] as string);
}
