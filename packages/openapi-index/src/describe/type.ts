import { asArray, asObject, isObject, type JsonObject } from "../json.ts";
import { flatten, variantsOf } from "./flatten.ts";
import { literal, noteOn } from "./notes.ts";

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
/** Of these, the first that fits is used. */
const NOTES: Notes[] = [
  { top: 240, nested: 100 },
  { top: 160, nested: 50 },
  { top: 160, nested: 0 },
  { top: 60, nested: 0 },
];
const TELLING_FORMATS = new Set(["date", "date-time", "unix-time", "uuid", "duration"]);

const roomFor = ({ atLength, direction }: TypeOptions) => ROOM[atLength ? "atLength" : direction];

/**
 * A JSON Schema as a TypeScript type, in the deepest form that fits; the top level is always shown.
 * Objects too deep to show appear by name, or as `{…}`.
 */
export function typeOf(schema: unknown, options: TypeOptions): string {
  const { characters } = roomFor(options);
  const write = (depth: number, notes: Notes = { top: 0, nested: 0 }) =>
    new TypeWriter(options, depth, notes).write(schema, depth);
  let depth = 1;
  let best = write(depth);
  for (; depth < MAX_DEPTH && best.length < characters; depth++) {
    const deeper = write(depth + 1);
    if (deeper.length > characters || deeper === best) break;
    best = deeper;
  }
  if (options.direction === "response" && !options.atLength) return best;
  // Room that is left goes to what the fields mean, such as that an amount is in cents.
  const noted = NOTES.values().map((notes) => write(depth, notes));
  return noted.find((type) => type.length <= characters) ?? best;
}

const propertyKey = (name: string) => (/^[A-Za-z_$][\w$]*$/.test(name) ? name : literal(name));

/** Characters of description for the properties at the top level, and for those below. */
interface Notes {
  top: number;
  nested: number;
}

class TypeWriter {
  readonly #options: TypeOptions;
  readonly #open: unknown[] = [];
  /** The members of each object type written so far. */
  readonly #members = new Map<string, string[]>();
  readonly #notes: Notes;
  readonly #topDepth: number;

  constructor(options: TypeOptions, topDepth: number, notes: Notes) {
    this.#topDepth = topDepth;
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
    const nullable = (schema.nullable ?? schema["x-nullable"]) === true;
    return [...new Set(nullable ? [...found, "null"] : found)];
  }

  #literals(schema: JsonObject): string[] | undefined {
    const values = "const" in schema ? [schema.const] : asArray(schema.enum);
    if (values.length === 0) return undefined;
    return abridge(values.map(literal), roomFor(this.#options).literals);
  }

  #shapes(original: JsonObject, schema: JsonObject, depth: number): string[] {
    if (depth <= 0 && schema.discriminator) return [this.#name(original)];
    const all = new Set(variantsOf(original).flatMap((one) => this.#alternatives(one, depth)));
    // A variant with no type of its own only adds a rule, such as a format, to the schema's.
    if (schema.type ?? schema.properties) all.delete("unknown");
    if (all.size > 0) {
      const union = this.#factor([...all]);
      if (!schema.properties || !(schema.oneOf ?? schema.anyOf)) return union;
      const common = this.#object(original, schema, depth);
      return [depth > 0 ? `${common} & (${union.join(" | ")})` : common];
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
      return isObject(values) && Object.keys(values).length > 0
        ? `Record<string, ${this.write(values, depth - 1)}>`
        : "object";
    }
    if (depth <= 0) return this.#name(original);
    const request = this.#options.direction === "request";
    const required = asArray(schema.required);
    const members = Object.entries(properties)
      .filter(([, property]) => !flatten(property)[request ? "readOnly" : "writeOnly"])
      .map(([name, property]) => {
        const mark = request && !required.includes(name) ? "?" : "";
        const note = noteOn(property, this.#notes[depth === this.#topDepth ? "top" : "nested"]);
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

function abridge(alternatives: string[], limit: number): string[] {
  if (alternatives.length <= limit) return alternatives;
  return [...alternatives.slice(0, limit), `…${alternatives.length - limit} more`];
}
