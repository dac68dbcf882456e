import { formatIp, type Ip, networkOf } from "../match/ip.ts";
import {
  byteLength,
  decodeBase64,
  fromBytes,
  lowerAscii,
  toBytes,
  upperAscii,
  urlDecode,
} from "../match/text.ts";
import { withoutArguments } from "../request/parts.ts";
import type { MultiMap, Type, Value } from "../types.ts";
import { type Literal, type Replacer, regexReplacer, wildcardReplacer } from "./patterns.ts";

export interface Parameter {
  readonly types: readonly Type[];
  /** Demands a literal, and says what is wrong with it, if anything. */
  readonly literal?: (value: Value) => string | undefined;
  /** Whether it is looked for in the first argument, and so has to be spelt as that is. */
  readonly sought?: boolean;
}

export interface Signature {
  readonly required: readonly Parameter[];
  readonly optional?: Parameter;
  /** Whether the optional parameter may be given any number of times. */
  readonly repeats?: boolean;
  readonly returns: Type;
  /** The result when an argument is missing; by default, missing too. */
  readonly ifMissing?: Value;
  /** Whether each character of the result comes from one place in the arguments, whatever it is. */
  readonly keepsPlaces?: boolean;
  /** Makes the function from its later arguments, which are literals. It stands in for `call`. */
  prepare?(...literals: Literal[]): Replacer;
  /** The type checker has vouched for the arguments. */
  readonly call: (...args: never[]) => Value;
}

const of = (...types: Type[]): Parameter => ({ types });
const text = of("String");
const sought: Parameter = { ...text, sought: true };
const key = of("String", "Integer");
const literal: Parameter = { ...text, literal: () => undefined };
const truths = of("Array<Boolean>");

const prefixLength = (max: number): Parameter => ({
  types: ["Integer"],
  literal: (bits) => (Number(bits) >= 1 && Number(bits) <= max ? undefined : `from 1 to ${max}`),
});

const decodeOptions: Parameter = {
  types: ["String"],
  literal: (options) => (/^[ru]*$/.test(String(options)) ? undefined : '"r", "u" or "ur"'),
};

function signature(required: Parameter[], returns: Type, call: Signature["call"]): Signature {
  return { required, returns, call, ifMissing: returns === "Boolean" ? false : undefined };
}

function jsonLookup(returns: Type, accepts: (found: unknown) => boolean): Signature {
  const call = (json: string, ...path: (string | number)[]) => {
    const found = path.reduce(ownProperty, parseJson(json));
    return accepts(found) ? (found as Value) : undefined;
  };
  return { ...signature([text, key], returns, call), optional: key, repeats: true };
}

export const FUNCTIONS: ReadonlyMap<string, Signature> = new Map(
  Object.entries<Signature>({
    any: signature([truths], "Boolean", (values: boolean[]) => values.includes(true)),
    all: signature([truths], "Boolean", (values: boolean[]) => !values.includes(false)),
    lower: { ...signature([text], "String", lowerAscii), keepsPlaces: true },
    upper: { ...signature([text], "String", upperAscii), keepsPlaces: true },
    starts_with: signature([text, sought], "Boolean", (a: string, b: string) => a.startsWith(b)),
    ends_with: signature([text, sought], "Boolean", (a: string, b: string) => a.endsWith(b)),
    len: signature([of("String", "Array<String>")], "Integer", (value: string | string[]) =>
      typeof value === "string" ? byteLength(value) : value.length,
    ),
    concat: {
      ...signature([key], "String", (...parts: (string | number)[]) => parts.join("")),
      optional: key,
      repeats: true,
      keepsPlaces: true,
    },
    regex_replace: {
      ...signature([text, literal, literal], "String", String),
      prepare: regexReplacer,
    },
    wildcard_replace: {
      ...signature([text, { ...literal, sought: true }, literal], "String", String),
      optional: {
        ...text,
        literal: (flags) => (flags === "s" || flags === "" ? undefined : '"s"'),
      },
      prepare: wildcardReplacer,
    },
    remove_query_args: {
      ...signature([text, literal], "String", withoutArguments),
      optional: literal,
      repeats: true,
    },
    uuidv4: signature([text], "String", () => crypto.randomUUID()),
    substring: {
      ...signature([text, of("Integer")], "String", (value: string, start: number, end?: number) =>
        fromBytes(toBytes(value).subarray(start, end)),
      ),
      optional: of("Integer"),
    },
    remove_bytes: signature([text, text], "String", (value: string, unwanted: string) => {
      const bytes = new Set(toBytes(unwanted));
      return fromBytes(toBytes(value).filter((byte) => !bytes.has(byte)));
    }),
    url_decode: { ...signature([text], "String", urlDecode), optional: decodeOptions },
    decode_base64: signature([text], "String", decodeBase64),
    to_string: signature([of("Integer", "Boolean", "IP")], "String", (value: Value) =>
      typeof value === "string" ? formatIp(value) : String(value),
    ),
    join: signature([of("Array<String>"), text], "String", (parts: string[], glue: string) =>
      parts.join(glue),
    ),
    has_key: signature(
      [of("Map<Array<String>>"), sought],
      "Boolean",
      (map: MultiMap, name: string) => map.has(name),
    ),
    has_value: signature([of("Array<String>"), sought], "Boolean", (all: string[], one: string) =>
      all.includes(one),
    ),
    lookup_json_string: jsonLookup("String", (found) => typeof found === "string"),
    lookup_json_integer: jsonLookup("Integer", Number.isSafeInteger),
    cidr: signature([of("IP"), prefixLength(32), prefixLength(128)], "IP", networkOf),
    cidr6: signature([of("IP"), prefixLength(128)], "IP", (ip: Ip, bits: number) =>
      networkOf(ip, 32, bits),
    ),
  }),
);

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

function ownProperty(value: unknown, name: string | number): unknown {
  if (typeof value !== "object" || value === null) return undefined;
  const fits = Array.isArray(value) === (typeof name === "number");
  return fits && Object.hasOwn(value, name) ? Reflect.get(value, name) : undefined;
}
