import { memberOf } from "../member.ts";
import type { Job, Outcome } from "../sandbox/protocol.ts";
import { serialise } from "../serialise.ts";

const MAX_THROWN_LENGTH = 2000;

/** What a script threw, with its line, and with advice if it used a global that is not there. */
export function describeError(thrown: unknown, globals: Job["globals"]): Outcome["error"] {
  if (!(thrown instanceof Error)) {
    return { message: `Thrown: ${serialise(thrown, MAX_THROWN_LENGTH).json}` };
  }
  // The message may quote the stack of some server's own script.
  const frames = String(thrown.stack).replace(thrown.message, "");
  const lines = frames
    .matchAll(/^\s+at (?:.*[ (])?script\.js:(\d+)/gm)
    .map(([, line]) => Number(line));
  const missing = thrown instanceof ReferenceError && /^(\S+) is not defined/.exec(thrown.message);
  const advice = missing && adviseOn(missing[1] ?? "", globals);
  return {
    message: `${thrown.name}: ${thrown.message}${advice ? `. ${advice}` : ""}`,
    lines: [...new Set(lines)],
  };
}

function adviseOn(name: string, globals: Job["globals"]): string | undefined {
  if (name === "require" || name === "process") return "Scripts have web APIs, and not Node's";
  if (globals.tool === "search") {
    const isForExecute = /^(api|apis|cloudflare|zoneId|accountId)$/.test(name);
    return isForExecute ? "It belongs to the execute tool" : undefined;
  }
  if (/^(spec|specs|searchAll)$/.test(name)) return "It belongs to the search tool";
  if (name === "api" || name === "cloudflare")
    return "You may not use the default API. See apis and mcp";
  if (Object.hasOwn(globals.apis, name)) return `Use ${memberOf("apis", name)}`;
  if (globals.servers.includes(name)) return `Use ${memberOf("mcp", name)}`;
  return undefined;
}
