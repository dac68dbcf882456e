import type { CallToolResult, Client } from "@modelcontextprotocol/client";
import {
  buildSearchIndex,
  clip,
  firstSentence,
  isObject,
  toolEntry,
} from "@selvedge/openapi-index";
import { errorMessage } from "@selvedge/platform/log";
import { redact, secretsOf } from "../credential.ts";
import { ResponseError } from "../failure.ts";
import { Gate } from "../gate.ts";
import { readJson, writeJson } from "../json.ts";
import { Ledger } from "../ledger.ts";
import { DEFAULT_LIMITS } from "../limits.ts";
import type { Caller, McpServerOptions } from "../options.ts";
import { isDenied, matchesGlob } from "../policy.ts";
import { checkMessageSize } from "../sandbox/message-size.ts";
import type { Tool, ToolList } from "../sandbox/protocol.ts";
import { within } from "../timing.ts";
import { connect } from "./connection.ts";

/** How long a list of tools is believed. */
const TOOLS_FRESH_MS = 10_000;
/** How long a search waits for a server that it does not name. */
const LISTING_MS = 3000;
/** The deadline under which a server gets that long. */
const LISTING_DEADLINE_MS = LISTING_MS + 500;
/** A failure is remembered for this many times what it cost, so a hung server slows few searches. */
const FAILURE_MEMORY_FACTOR = 20;
const MAX_SUMMARY_LENGTH = 140;
const MAX_ERROR_LENGTH = 1500;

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
    return !isDenied({ target: this.target, write: false }, this.options, caller);
  }

  /** The tools that the caller may use. A script that names this server brings `patienceMs`. */
  async toolsFor(caller: Caller, patienceMs?: number): Promise<ToolList> {
    const all = this.#freshTools() ?? (await this.#listForSearch(caller, patienceMs));
    const tools = all.filter((tool) => this.#offers(tool, caller));
    return { tools, index: buildSearchIndex(tools.map((tool) => toolEntry(this.name, tool))) };
  }

  async call(name: unknown, args: unknown, gate: Gate): Promise<unknown> {
    gate.ledger.spendRequest();
    checkMessageSize(args);
    const input = args ?? {};
    if (typeof name !== "string" || !isObject(input)) {
      throw new Error(`${this.target}.call takes the name of a tool and an object of arguments`);
    }
    const { target, options } = this;
    return gate.pass({
      action: this.#actionOf(await this.#find(name, gate)),
      options,
      plan: async () => ({ shown: { arguments: input }, result: {} as unknown }),
      exact: async () => ({
        target,
        method: "MCP",
        url: name,
        headers: {},
        body: writeJson(input),
      }),
      send: async (_, record) => {
        const result = await this.#ask(gate, (client, settings) =>
          client.callTool({ name, arguments: input }, settings),
        );
        Object.assign(record, { outcome: "answered", status: result.isError ? 500 : 200 });
        const value = contentOf(result);
        if (!result.isError) return value;
        const reason = clip(textOf(result) || JSON.stringify(value), MAX_ERROR_LENGTH);
        throw new ResponseError(`${target} tool ${name} failed: ${reason}`, { body: value });
      },
    });
  }

  async #find(name: string, gate: Gate): Promise<Tool> {
    const known = this.#freshTools()?.find((tool) => tool.name === name);
    if (known) return known;
    // The tool may be newer than the list.
    const tools = await this.#list(gate);
    const tool = tools.find((one) => one.name === name);
    if (tool) return tool;
    const names = tools.filter((one) => this.#offers(one, gate.caller)).map((one) => one.name);
    throw new Error(
      clip(`${this.target} has no tool ${name}. It has: ${names.join(", ")}`, MAX_ERROR_LENGTH),
    );
  }

  /** With credentials of their own, users have their own tools and their own failures. */
  get #isShared(): boolean {
    return !this.options.userCredential;
  }

  #actionOf({ name, annotations }: Tool) {
    const matches = (pattern: string) => matchesGlob(pattern, name);
    const write = annotations?.readOnlyHint !== true;
    return { target: this.target, method: "MCP", path: name, write, matches };
  }

  #offers(tool: Tool, caller: Caller): boolean {
    return !isDenied(this.#actionOf(tool), this.options, caller);
  }

  #freshTools(): Tool[] | undefined {
    const listed = this.#listed;
    return listed && Date.now() - listed.at < TOOLS_FRESH_MS ? listed.tools : undefined;
  }

  async #listForSearch(caller: Caller, patienceMs: number | undefined): Promise<Tool[]> {
    const began = Date.now();
    if (!patienceMs && this.#failed && began < this.#failed.until) throw this.#failed.error;
    const timeoutMs = patienceMs ?? LISTING_DEADLINE_MS;
    const ledger = new Ledger({ ...DEFAULT_LIMITS, timeoutMs });
    try {
      return await this.#list(new Gate(caller, ledger));
    } catch (error) {
      const cost = Math.min(Date.now() - began, LISTING_MS);
      const until = Date.now() + cost * FAILURE_MEMORY_FACTOR;
      if (this.#isShared) this.#failed = { until, error };
      throw error;
    } finally {
      await ledger.close();
    }
  }

  async #list(gate: Gate): Promise<Tool[]> {
    // Without a cursor, the SDK walks every page.
    const listing = await this.#ask(gate, (client, options) =>
      client.listTools(undefined, { ...options, cacheMode: "refresh" }),
    );
    const tools = listing.tools.map((tool) => ({
      ...tool,
      summary: firstSentence(tool.description ?? tool.title ?? tool.name, MAX_SUMMARY_LENGTH),
    }));
    this.#failed = undefined;
    if (this.#isShared) this.#listed = { at: Date.now(), tools };
    return tools;
  }

  /** Runs one exchange, in time, with its errors named after the server and no secret in sight. */
  async #ask<T>(
    gate: Gate,
    exchange: (client: Client, options: { signal: AbortSignal; timeout: number }) => Promise<T>,
  ): Promise<T> {
    const { ledger } = gate;
    const signature = await gate.signatureFor(this.options);
    const secrets = secretsOf(signature);
    const client = this.#clients.get(ledger) ?? connect(this.options.url, signature, ledger);
    this.#clients.set(ledger, client);
    const timeout = ledger.remainingMs;
    const allowedMs = ledger.patienceMs;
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
