import { asArray, asObject, firstSentence, isObject, type JsonObject } from "../json.ts";
import { flatten } from "./flatten.ts";

export type Direction = "request" | "response";

export interface TypeOptions {
  /** Requests leave out `readOnly` properties, and responses `writeOnly` ones. */
  direction: Direction;
  /** Gives the type several times the room. */
  atLength?: boolean;
  nameOf?: (schema: object) => string | undefined;
}

/** Inputs get more room than results, which can be looked at after the call. */
const ROOM = {
  request: { characters: 2400, literals: 40, variants: 40 },
  response: { characters: 500, literals: 8, variants: 4 },
  atLength: { characters: 8000, literals: 500, variants: 500 },
};
const MAX_DEPTH = 6;
const MAX_NESTING = 24;
/** Characters of a property's description, of which the most that fit are used. */
const NOTE_LENGTHS = [160, 60];
/** A larger maximum only says how wide the integer is. */
const MAX_TELLING_MAXIMUM = 1e6;
const TELLING_FORMATS = new Set(["date", "date-time", "unix-time"]);

const roomFor = ({ atLength, direction }: TypeOptions) => ROOM[atLength ? "atLength" : direction];

/**
 * A JSON Schema as a TypeScript type, in the deepest form that fits; the top level is always shown.
 * Objects too deep to show appear by name, or as `{…}`.
 */
export function typeOf(schema: unknown, options: TypeOptions): string {
  const { characters } = roomFor(options);
  const write = (depth: number, noteLength = 0) =>
    new TypeWriter(options, { depth, length: noteLength }).write(schema, depth);
  let depth = 1;
  let best = write(depth);
  for (; depth < MAX_DEPTH && best.length < characters; depth++) {
    const deeper = write(depth + 1);
    if (deeper.length > characters || deeper === best) break;
    best = deeper;
  }
  if (options.direction === "response" && !options.atLength) return best;
  // Room that is left goes to what the top-level fields mean, such as that an amount is in cents.
  const noted = NOTE_LENGTHS.values().map((length) => write(depth, length));
  return noted.find((type) => type.length <= characters) ?? best;
}

/** In single quotes: an agent reads a signature as JSON, where each double quote costs an escape. */
export function literal(value: unknown): string {
  const json = JSON.stringify(value);
  return typeof value === "string" && !/['"]/.test(value) ? `'${json.slice(1, -1)}'` : json;
}

const propertyKey = (name: string) => (/^[A-Za-z_$][\w$]*$/.test(name) ? name : literal(name));

/** Properties met with `depth` levels to go get a comment of at most `length` characters. */
interface Notes {
  depth: number;
  length: number;
}

class TypeWriter {
  readonly #options: TypeOptions;
  readonly #open: unknown[] = [];
  /** The members of each object type written so far. */
  readonly #members = new Map<string, string[]>();
  readonly #notes: Notes;

  constructor(options: TypeOptions, notes: Notes) {
    this.#notes = notes;
    this.#options = options;
  }

  write(schema: unknown, depth: number): string {
    return this.#alternatives(schema, depth).join(" | ");
  }

  #alternatives(value: unknown, depth: number): string[] {
    if (!isObject(value)) return ["unknown"];
    if (this.#open.includes(value) || this.#open.length > MAX_NESTING) return [this.#name(value)];
    this.#open.push(value);
    const schema = flatten(value);
    const found = this.#literals(schema) ?? this.#shapes(value, schema, depth);
    this.#open.pop();
    const nullable =
      (schema.nullable ?? schema["x-nullable"]) === true && this.#options.direction === "request";
    return [...new Set(nullable ? [...found, "null"] : found)];
  }

  #literals(schema: JsonObject): string[] | undefined {
    const values = "const" in schema ? [schema.const] : asArray(schema.enum);
    if (values.length === 0) return undefined;
    return abridge(values.map(literal), roomFor(this.#options).literals);
  }

  #shapes(original: JsonObject, schema: JsonObject, depth: number): string[] {
    const variants = asArray(schema.oneOf ?? schema.anyOf);
    if (variants.length > 0) {
      const all = new Set(variants.flatMap((variant) => this.#alternatives(variant, depth)));
      if (all.size > 1 || schema.properties) all.delete("unknown");
      const union = this.#factor([...all]);
      if (!schema.properties) return union;
      const common = this.#object(original, schema, depth);
      return [depth > 0 && all.size > 0 ? `${common} & (${union.join(" | ")})` : common];
    }
    const implied = schema.items
      ? "array"
      : (schema.properties ?? schema.additionalProperties) && "object";
    return [schema.type ?? implied].flat().map((type) => {
      if (type === "object") return this.#object(original, schema, depth);
      if (type === "array" && schema.prefixItems) {
        return `[${asArray(schema.prefixItems)
          .map((item) => this.write(item, depth))
          .join(", ")}]`;
      }
      if (type === "array") {
        const items = this.#alternatives(schema.items, depth);
        const item = items.join(" | ");
        return items.length > 1 || item.endsWith(")") ? `(${item})[]` : `${item}[]`;
      }
      if (schema.format === "binary" || type === "file") return "Uint8Array";
      const name = type === "integer" ? "number" : String(type || "unknown");
      const hinted =
        this.#options.direction === "request" && TELLING_FORMATS.has(`${schema.format}`);
      return hinted ? `${name} /* ${schema.format} */` : name;
    });
  }

  #object(original: JsonObject, schema: JsonObject, depth: number): string {
    const properties = asObject(schema.properties);
    if (Object.keys(properties).length === 0) {
      const values = schema.additionalProperties;
      return isObject(values) ? `Record<string, ${this.write(values, depth - 1)}>` : "object";
    }
    if (depth <= 0) return this.#name(original);
    const request = this.#options.direction === "request";
    const required = asArray(schema.required);
    const members = Object.entries(properties)
      .filter(([, property]) => !flatten(property)[request ? "readOnly" : "writeOnly"])
      .map(([name, property]) => {
        const mark = request && !required.includes(name) ? "?" : "";
        const note = depth === this.#notes.depth ? noteOn(property, this.#notes.length) : "";
        return `${propertyKey(name)}${mark}: ${this.write(property, depth - 1)}${note}`;
      });
    this.#members.set(braced(members), members);
    return braced(members);
  }

  /** Writes the members that all of several objects share only once. */
  #factor(union: string[]): string[] {
    const objects = union.map((one) => this.#members.get(one) ?? []);
    const shared = objects[0]?.filter((member) => objects.every((one) => one.includes(member)));
    const { variants } = roomFor(this.#options);
    if (union.length < 2 || !shared?.length) return abridge(union, variants);
    const rest = objects.map((one) => braced(one.filter((member) => !shared.includes(member))));
    return [`${braced(shared)} & (${abridge(rest, variants).join(" | ")})`];
  }

  #name(schema: JsonObject): string {
    return this.#options.nameOf?.(schema) ?? "{…}";
  }
}

const braced = (members: string[]) => `{${members.join("; ")}}`;

function noteOn(schema: unknown, length: number): string {
  if (length === 0) return "";
  const { description, maximum } = flatten(schema);
  const bound = typeof maximum === "number" && maximum < MAX_TELLING_MAXIMUM && `max ${maximum}`;
  const meaning = firstSentence(description, length).replace(/\.$/, "");
  const text = [meaning, bound].filter(Boolean).join("; ");
  return text ? ` /* ${text.replaceAll("*/", "* /")} */` : "";
}

function abridge(alternatives: string[], limit: number): string[] {
  if (alternatives.length <= limit) return alternatives;
  return [...alternatives.slice(0, limit), `…${alternatives.length - limit} more`];
}
