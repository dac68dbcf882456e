import type { CallToolResult, Client } from "@modelcontextprotocol/client";
import {
  buildSearchIndex,
  clip,
  firstSentence,
  isObject,
  toolEntry,
} from "@selvedge/openapi-index";
import { errorMessage } from "@selvedge/platform/log";
import { refusalOf } from "../access.ts";
import { redact, secretsOf } from "../credential.ts";
import { ResponseError } from "../failure.ts";
import { readJson } from "../json.ts";
import { Ledger } from "../ledger.ts";
import { DEFAULT_LIMITS } from "../limits.ts";
import type { Caller, McpServerOptions } from "../options.ts";
import { checkMessageSize } from "../sandbox/message-size.ts";
import type { Tool, ToolList } from "../sandbox/protocol.ts";
import { within } from "../timing.ts";
import { connect } from "./connection.ts";

/** How long a list of tools is believed. */
const TOOLS_FRESH_MS = 10_000;
/** How long a search waits for a server that it does not name. */
const LISTING_MS = 3000;
/** A failure is remembered for this many times what it cost, so a hung server slows few searches. */
const FAILURE_MEMORY_FACTOR = 20;
/** The part of a script's time that is kept back, so that it can catch a slow server's error. */
const CATCH_MARGIN_MS = 500;
const MAX_SUMMARY_LENGTH = 140;
const MAX_ERROR_LENGTH = 1500;

const writes = (tool: Tool) => tool.annotations?.readOnlyHint !== true;

/** One upstream MCP server. */
export class Upstream {
  readonly target: string;
  readonly options: McpServerOptions;
  readonly name: string;
  readonly #clients = new WeakMap<Ledger, Promise<Client>>();
  #listed: { at: number; tools: Tool[] } | undefined;
  #failed: { until: number; error: unknown } | undefined;

  constructor(name: string, options: McpServerOptions) {
    this.name = name;
    this.target = `mcp.${name}`;
    this.options = options;
  }

  isVisibleTo(caller: Caller): boolean {
    return refusalOf(this, caller, false) === undefined;
  }

  /** The tools that the caller may use. A script that names this server brings `patienceMs`. */
  async toolsFor(caller: Caller, patienceMs?: number): Promise<ToolList> {
    const all = this.#freshTools() ?? (await this.#listForSearch(patienceMs));
    const tools = all.filter((tool) => !refusalOf(this, caller, writes(tool)));
    return { tools, index: buildSearchIndex(tools.map((tool) => toolEntry(this.name, tool))) };
  }

  async call(name: unknown, args: unknown, caller: Caller, ledger: Ledger): Promise<unknown> {
    ledger.spendRequest();
    checkMessageSize(args);
    const input = args ?? {};
    if (typeof name !== "string" || !isObject(input)) {
      throw new Error(`${this.target}.call takes the name of a tool and an object of arguments`);
    }
    const tool = await this.#find(name, caller, ledger);
    const write = writes(tool);
    const refusal = refusalOf(this, caller, write);
    const record = ledger.admit(
      { target: this.target, method: "MCP", path: name, write },
      { arguments: input },
      refusal && `${refusal}, and the tool does not declare itself read-only`,
    );
    if (!record) return {};

    const result = await this.#ask(ledger, (client, options) =>
      client.callTool({ name, arguments: input }, options),
    );
    Object.assign(record, { outcome: "answered", status: result.isError ? 500 : 200 });
    const value = contentOf(result);
    if (!result.isError) return value;
    const reason = clip(textOf(result) || JSON.stringify(value), MAX_ERROR_LENGTH);
    throw new ResponseError(`${this.target} tool ${name} failed: ${reason}`, { body: value });
  }

  async #find(name: string, caller: Caller, ledger: Ledger): Promise<Tool> {
    const known = this.#freshTools()?.find((tool) => tool.name === name);
    if (known) return known;
    // The tool may be newer than the list.
    const tools = await this.#list(ledger);
    const tool = tools.find((one) => one.name === name);
    if (tool) return tool;
    const names = tools
      .filter((one) => !refusalOf(this, caller, writes(one)))
      .map((one) => one.name);
    throw new Error(
      clip(`${this.target} has no tool ${name}. It has: ${names.join(", ")}`, MAX_ERROR_LENGTH),
    );
  }

  #freshTools(): Tool[] | undefined {
    const listed = this.#listed;
    return listed && Date.now() - listed.at < TOOLS_FRESH_MS ? listed.tools : undefined;
  }

  async #listForSearch(patienceMs: number | undefined): Promise<Tool[]> {
    const began = Date.now();
    if (!patienceMs && this.#failed && began < this.#failed.until) throw this.#failed.error;
    const timeoutMs = patienceMs ?? LISTING_MS + CATCH_MARGIN_MS;
    const ledger = new Ledger({ ...DEFAULT_LIMITS, timeoutMs });
    try {
      return await this.#list(ledger);
    } catch (error) {
      const cost = Math.min(Date.now() - began, LISTING_MS);
      this.#failed = { until: Date.now() + cost * FAILURE_MEMORY_FACTOR, error };
      throw error;
    } finally {
      await ledger.close();
    }
  }

  async #list(ledger: Ledger): Promise<Tool[]> {
    // Without a cursor, the SDK walks every page.
    const listing = await this.#ask(ledger, (client, options) =>
      client.listTools(undefined, { ...options, cacheMode: "refresh" }),
    );
    const tools = listing.tools.map((tool) => ({
      ...tool,
      summary: firstSentence(tool.description ?? tool.title ?? tool.name, MAX_SUMMARY_LENGTH),
    }));
    this.#failed = undefined;
    this.#listed = { at: Date.now(), tools };
    return tools;
  }

  /** Runs one exchange, in time, with its errors named after the server and no secret in sight. */
  async #ask<T>(
    ledger: Ledger,
    exchange: (client: Client, options: { signal: AbortSignal; timeout: number }) => Promise<T>,
  ): Promise<T> {
    const secrets = secretsOf(this.options);
    const client = this.#clients.get(ledger) ?? connect(this.options, ledger);
    this.#clients.set(ledger, client);
    const timeout = ledger.remainingMs;
    const allowedMs = Math.round(Math.max(timeout / 2, timeout - CATCH_MARGIN_MS));
    try {
      const answer = client.then((ready) => exchange(ready, { signal: ledger.signal, timeout }));
      const result = await within(allowedMs, answer, () => {
        throw new Error(`no answer within ${allowedMs} ms`);
      });
      return secrets.length > 0 ? JSON.parse(redact(JSON.stringify(result), secrets)) : result;
    } catch (error) {
      const reason = clip(redact(errorMessage(error), secrets), MAX_ERROR_LENGTH);
      throw new Error(`${this.target} failed: ${reason}`);
    }
  }
}

function textOf({ content }: CallToolResult): string {
  return content.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n");
}

/** Structured content if there is any; else text, parsed if it is JSON; else the content blocks. */
function contentOf(result: CallToolResult): unknown {
  if (result.structuredContent !== undefined) return result.structuredContent;
  if (result.content.some((block) => block.type !== "text")) return result.content;
  const text = textOf(result);
  try {
    return /^\s*[[{]/.test(text) ? readJson(text) : text;
  } catch {
    return text;
  }
}
