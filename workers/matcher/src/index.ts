import { WorkerEntrypoint } from "cloudflare:workers";
import type {
  ExportCursor,
  HashList,
  ListSettings,
  MatcherService,
  Selection,
} from "@selvedge/contract/matcher";
import { sessionOf } from "@selvedge/contract/session";
import { bestMatch, type Entries, joinHashes, type Query } from "@selvedge/hash-match";
import { catalogOf, type ListRecord } from "./catalog.ts";
import type { Env } from "./env.ts";
import { findList, search } from "./search.ts";
import { countOf, readPage } from "./shards.ts";

export { Catalog } from "./catalog.ts";
export { Shard } from "./shard.ts";

/** Reads fan out from here, so that the catalog never carries a query. */
export default class extends WorkerEntrypoint<Env> implements MatcherService {
  async ping(): Promise<void> {
    await this.#catalog.find("");
  }

  async lists() {
    return Promise.all((await this.#catalog.all()).map((list) => this.#describe(list)));
  }

  async getList(name: string) {
    const list = await this.#catalog.find(name);
    return list && this.#describe(list);
  }

  async putList(name: string, settings: Partial<ListSettings>, modifiedOn?: string) {
    const list = await this.#catalog.put(name, settings, modifiedOn);
    return list && this.#describe(list);
  }

  async deleteList(name: string, modifiedOn?: string) {
    return this.#catalog.discard(name, modifiedOn);
  }

  async add(name: string, entries: Entries) {
    return this.#catalog.add(name, entries);
  }

  async remove(name: string, selection: Selection) {
    return this.#catalog.remove(name, selection);
  }

  async match(name: string, queries: Uint8Array, threshold?: number) {
    const list = await findList(this.env, name);
    return list && search(this.env, list, queries, threshold);
  }

  async matchPicture(name: string, all: Query[], threshold?: number) {
    const list = await findList(this.env, name);
    if (!list) return null;
    const queries = all.filter(({ undone }) => list.variants || undone.length === 0);
    const hashes = joinHashes(queries.map(({ hash }) => hash));
    const matches = await search(this.env, list, hashes, threshold);
    return [bestMatch(queries, matches)] satisfies [unknown];
  }

  async exportPage(name: string, cursor?: ExportCursor) {
    const list = await this.#catalog.find(name);
    if (list && cursor && cursor.layout !== list.id) {
      throw new Error("The list was compacted or replaced during its export");
    }
    return list && readPage(this.env, list, cursor?.position);
  }

  session() {
    return sessionOf(this);
  }

  override fetch(): Response {
    return new Response("Not found", { status: 404 });
  }

  get #catalog() {
    return catalogOf(this.env);
  }

  async #describe(list: ListRecord): Promise<HashList> {
    const { name, description, threshold, shards, created_on, modified_on } = list;
    const settings = { description, threshold, variants: list.variants === 1 };
    const counts = await countOf(this.env, list);
    return { name, ...settings, ...counts, shards, created_on, modified_on };
  }
}
