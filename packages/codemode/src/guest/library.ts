import { Archive, type Client, type Operation } from "@selvedge/openapi-index";
import {
  archiveModule,
  type Meanings,
  type SearchGlobals,
  type Tool,
} from "../sandbox/protocol.ts";

export interface OpenSpec {
  name: string;
  archive: Archive;
  client: Client;
  hidden: Set<number>;
  meanings: Meanings;
  /** Those that the caller may use. */
  operations(): Operation[];
}

/** Everything that one search can read. */
export interface Library extends Pick<SearchGlobals, "defaultApi" | "servers" | "whyWordsAlone"> {
  specs: OpenSpec[];
  notices: Set<string>;
}

/** A hit for an MCP tool has this as its method, and `toolPath` as its path. */
export const TOOL_METHOD = "MCP";
export const toolPath = (server: string, tool: Tool): string => `mcp.${server}.${tool.name}`;

export async function openLibrary(globals: SearchGlobals, notices: Set<string>): Promise<Library> {
  const specs: OpenSpec[] = [];
  for (const [name, attempt] of Object.entries(globals.specs)) {
    if ("error" in attempt) continue;
    const { digest, client, meanings } = attempt.value;
    const module: { default: ArrayBuffer } = await import(archiveModule(digest));
    const archive = new Archive(new Uint8Array(module.default));
    const hidden = new Set(attempt.value.hidden);
    const operations = () => archive.operations.filter(({ id }) => !hidden.has(id));
    specs.push({ name, archive, client, hidden, meanings, operations });
  }
  return { ...globals, specs, notices };
}
