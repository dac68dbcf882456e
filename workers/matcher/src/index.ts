import { WorkerEntrypoint } from "cloudflare:workers";
import type {
  ExportCursor,
  HashList,
  HashMatch,
  ListSettings,
  MatcherService,
  Selection,
} from "@selvedge/contract/matcher";
import type { Entries } from "@selvedge/hash-match";
import type { ListRecord } from "./catalog.ts";
import type { Env } from "./env.ts";
import { askShards, countOf, readPage } from "./shards.ts";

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

  async putList(name: string, settings: Partial<ListSettings>) {
    const list = await this.#catalog.put(name, settings);
    return list && this.#describe(list);
  }

  async deleteList(name: string) {
    return this.#catalog.discard(name);
  }

  async add(name: string, entries: Entries) {
    return this.#catalog.add(name, entries);
  }

  async remove(name: string, selection: Selection) {
    return this.#catalog.remove(name, selection);
  }

  async match(name: string, queries: Uint8Array, threshold?: number) {
    const list = await this.#catalog.find(name);
    if (!list) return null;
    const answers = await askShards<(HashMatch | null)[]>(this.env, list, (shard, floor) =>
      shard.match(floor, queries, threshold ?? list.threshold),
    );
    return answers.reduce((earlier, later) => earlier.map((best, at) => nearer(best, later[at])));
  }

  async exportPage(name: string, cursor?: ExportCursor) {
    const list = await this.#catalog.find(name);
    if (list && cursor && cursor.layout !== list.id) {
      throw new Error("The list was compacted or replaced during its export");
    }
    return list && readPage(this.env, list, cursor?.position);
  }

  override fetch(): Response {
    return new Response("Not found", { status: 404 });
  }

  get #catalog() {
    return this.env.CATALOG.getByName("catalog");
  }

  async #describe(list: ListRecord): Promise<HashList> {
    const { name, description, threshold, shards, created_on, modified_on } = list;
    const count = await countOf(this.env, list);
    return { name, description, threshold, count, shards, created_on, modified_on };
  }
}

/** The earlier match stays unless the later is strictly nearer. */
function nearer(earlier: HashMatch | null, later: HashMatch | null = null): HashMatch | null {
  return later && later.squared_distance < (earlier?.squared_distance ?? Infinity)
    ? later
    : earlier;
}
