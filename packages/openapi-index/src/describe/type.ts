import { asArray, asObject, isObject, type JsonObject } from "../json.ts";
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
const MAX_VARIANTS = 30;
const TELLING_FORMATS = new Set(["date", "date-time", "unix-time"]);

/** A JSON Schema as a TypeScript type. Objects too deep to show appear by name, or as `{…}`. */
export function typeOf(schema: unknown, options: TypeOptions): string {
  let best = new TypeWriter(options).write(schema, 1);
  for (let depth = 2; depth <= MAX_DEPTH && best.length < options.budget; depth++) {
    const deeper = new TypeWriter(options).write(schema, depth);
    if (deeper.length > options.budget || deeper === best) break;
    best = deeper;
  }
  return best;
}

export const propertyKey = (name: string): string =>
  /^[A-Za-z_$][\w$]*$/.test(name) ? name : JSON.stringify(name);

class TypeWriter {
  readonly #options: TypeOptions;
  readonly #open: unknown[] = [];

  constructor(options: TypeOptions) {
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
    const nullable = schema.nullable === true && this.#options.direction === "request";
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
      const union = abridge([...all], MAX_VARIANTS);
      if (!schema.properties) return union;
      const common = this.#object(original, schema, depth);
      return [depth > 0 && all.size > 0 ? `${common} & (${union.join(" | ")})` : common];
    }
    const implied = schema.items
      ? "array"
      : (schema.properties ?? schema.additionalProperties) && "object";
    return [schema.type ?? implied].flat().map((type) => {
      if (type === "object") return this.#object(original, schema, depth);
      if (type === "array") {
        const items = this.#alternatives(schema.items, depth);
        const item = items.join(" | ");
        return items.length > 1 || item.endsWith(")") ? `(${item})[]` : `${item}[]`;
      }
      if (schema.format === "binary") return "Uint8Array";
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
        return `${propertyKey(name)}${mark}: ${this.write(property, depth - 1)}`;
      });
    return `{${members.join("; ")}}`;
  }

  #name(schema: JsonObject): string {
    return this.#options.nameOf?.(schema) ?? "{…}";
  }
}

function abridge(alternatives: string[], limit: number): string[] {
  if (alternatives.length <= limit) return alternatives;
  return [...alternatives.slice(0, limit), `…${alternatives.length - limit} more`];
}
