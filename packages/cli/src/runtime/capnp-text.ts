import type { Config } from "miniflare";

const EMBEDDED = Symbol("embedded");

/** The value of a union's member that holds nothing. */
export const VOID = Symbol("void") as never;

/** Stands for a file's contents in a configuration. workerd reads it, so this process need not. */
export function embed(path: string): string & Uint8Array {
  return { [EMBEDDED]: path } as never;
}

/**
 * A workerd configuration in Cap'n Proto's text form. miniflare has a binary serialiser, but
 * importing it costs 70 MB for the life of the server.
 */
export function capnpText(config: Config): string {
  const schema = 'using Workerd = import "/workerd/workerd.capnp";';
  return `${schema}\nconst config :Workerd.Config = ${literal(config)};\n`;
}

function literal(value: unknown): string {
  if (value === VOID) return "void";
  if (typeof value === "string") return `"${value.replace(/[^ !#-[\]-\u{10ffff}]/gu, octal)}"`;
  if (typeof value !== "object" || value === null) return String(value);
  if (EMBEDDED in value) return `embed ${literal(value[EMBEDDED])}`;
  if (value instanceof Uint8Array) return `0x"${Buffer.from(value).toString("hex")}"`;
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return `(${fields.map(([name, field]) => `${name} = ${literal(field)}`).join(", ")})`;
}

function octal(character: string): string {
  return `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`;
}
