import { asArray, asObject, firstSentence, isObject, type JsonObject } from "../json.ts";
import { flatten } from "./flatten.ts";

export interface TypeOptions {
  /** Requests leave out `readOnly` properties, and responses `writeOnly` ones. */
  direction: "request" | "response";
  /** Characters. The deepest form that fits is chosen; the top level is always shown. */
  budget: number;
  nameOf?: (schema: object) => string | undefined;
}

const MAX_DEPTH = 6;
const MAX_NESTING = 24;
const MAX_ENUM_VALUES = { request: 40, response: 8 };
const MAX_VARIANTS = 40;
const MAX_NOTE_LENGTH = 80;
const TELLING_FORMATS = new Set(["date", "date-time", "unix-time"]);

/** A JSON Schema as a TypeScript type. Objects too deep to show appear by name, or as `{…}`. */
export function typeOf(schema: unknown, options: TypeOptions): string {
  const write = (depth: number, noted = false) =>
    new TypeWriter(options, noted ? depth : undefined).write(schema, depth);
  let depth = 1;
  let best = write(depth);
  for (; depth < MAX_DEPTH && best.length < options.budget; depth++) {
    const deeper = write(depth + 1);
    if (deeper.length > options.budget || deeper === best) break;
    best = deeper;
  }
  // Room that is left goes to what the top-level inputs mean, such as that an amount is in cents.
  const noted = options.direction === "request" ? write(depth, true) : best;
  return noted.length <= options.budget ? noted : best;
}

const propertyKey = (name: string): string =>
  /^[A-Za-z_$][\w$]*$/.test(name) ? name : JSON.stringify(name);

class TypeWriter {
  readonly #options: TypeOptions;
  readonly #open: unknown[] = [];
  /** The members of each object type written so far. */
  readonly #members = new Map<string, string[]>();
  readonly #notedDepth: number | undefined;

  /** Properties met with `notedDepth` levels to go get their description as a comment. */
  constructor(options: TypeOptions, notedDepth: number | undefined) {
    this.#notedDepth = notedDepth;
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
    const literals = values.map((value) => JSON.stringify(value));
    return abridge(literals, MAX_ENUM_VALUES[this.#options.direction]);
  }

  #shapes(original: JsonObject, schema: JsonObject, depth: number): string[] {
    const variants = asArray(schema.oneOf ?? schema.anyOf);
    if (variants.length > 0) {
      const all = new Set(variants.flatMap((variant) => this.#alternatives(variant, depth)));
      if (all.size > 1 || schema.properties) all.delete("unknown");
      const union = this.#factor(abridge([...all], MAX_VARIANTS));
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
        const note = depth === this.#notedDepth ? noteOn(property) : "";
        return `${propertyKey(name)}${mark}: ${this.write(property, depth - 1)}${note}`;
      });
    this.#members.set(braced(members), members);
    return braced(members);
  }

  /** Writes the members that all of several objects share only once. */
  #factor(union: string[]): string[] {
    const objects = union.map((one) => this.#members.get(one) ?? []);
    const shared = objects[0]?.filter((member) => objects.every((one) => one.includes(member)));
    if (union.length < 2 || !shared?.length) return union;
    const rest = objects.map((one) => braced(one.filter((member) => !shared.includes(member))));
    return [`${braced(shared)} & (${rest.join(" | ")})`];
  }

  #name(schema: JsonObject): string {
    return this.#options.nameOf?.(schema) ?? "{…}";
  }
}

const braced = (members: string[]) => `{${members.join("; ")}}`;

function noteOn(schema: unknown): string {
  const text = firstSentence(flatten(schema).description, MAX_NOTE_LENGTH).replace(/\.$/, "");
  return text ? ` /* ${text.replaceAll("*/", "* /")} */` : "";
}

function abridge(alternatives: string[], limit: number): string[] {
  if (alternatives.length <= limit) return alternatives;
  return [...alternatives.slice(0, limit), `…${alternatives.length - limit} more`];
}
