import { rulebook } from "@selvedge/contract/firewall";
import { listStates } from "@selvedge/contract/lists";
import type { FindList } from "@selvedge/rules";
import { NO_ITEMS, openList } from "@selvedge/rules/lists";
import type { Env } from "../env.ts";
import { ApiError } from "../http/index.ts";
import { readDocument } from "../zone/client.ts";

/** The version is that of the packed formats. */
const PREFIX = "list-index/v1/";

export function putIndex(env: Env, id: string, packed: Uint8Array): Promise<void> {
  return env.PUBLISHED.put(PREFIX + id, packed);
}

export function streamIndex(env: Env, id: string): Promise<ReadableStream | null> {
  return env.PUBLISHED.get(PREFIX + id, "stream");
}

export async function readIndex(env: Env, id: string): Promise<Uint8Array | undefined> {
  const bytes = await env.PUBLISHED.get(PREFIX + id, "arrayBuffer");
  return bytes ? new Uint8Array(bytes) : undefined;
}

export async function deleteIndexesBut(env: Env, kept: ReadonlySet<unknown>): Promise<void> {
  const { keys } = await env.PUBLISHED.list({ prefix: PREFIX });
  const unused = keys.filter(({ name }) => !kept.has(name.slice(PREFIX.length)));
  await Promise.all(unused.map(({ name }) => env.PUBLISHED.delete(name)));
}

/**
 * The lists as a gateway has them. Only those whose names occur in `rules` are read and found.
 *
 * @example
 * compileFilter(expression, { list: await readLists(env, expression) });
 */
export async function readLists(env: Env, rules: string, except?: string): Promise<FindList> {
  const [{ lists }, states] = await Promise.all([
    readDocument(env, rulebook),
    readDocument(env, listStates),
  ]);
  const opening = lists
    .filter(({ name }) => rules.includes(name) && name !== except)
    .map(async ({ id, name, kind }) => {
      const state = states[id] ?? NO_ITEMS;
      const index = state.index ? await readIndex(env, state.index) : undefined;
      if (state.index && !index) {
        throw new ApiError(503, `The list ${name} is still being published. Try again`);
      }
      return [name, openList(kind, state, index)] as const;
    });
  const opened = new Map(await Promise.all(opening));
  return (name) => opened.get(name);
}
