import { type Config, DEFAULT_POOL, type PoolConfig, poolsOf } from "@selvedge/config";
import type { Route } from "../route.ts";

/** How long a server that failed is passed over before one request tries it again. */
const RETRY_AFTER_MS = 5000;
/** Answers of 502, 503 or 504 in a row that count as a failure. One may be a single page's fault. */
const MAX_ERRORS = 3;
/** The weight of the latest response in a server's latency. */
const LATENCY_WEIGHT = 0.2;

/** One server of a pool, as this isolate has found it. */
export class Server {
  readonly url: string;
  /** Names it without giving its address away. */
  readonly name: string;
  state: "unknown" | "up" | "down" = "unknown";
  /** Milliseconds to a response's headers: a moving average. */
  latencyMs: number | undefined;
  checkedAt = 0;
  #errors = 0;
  #retryAt = 0;

  constructor(url: string, name: string) {
    this.url = url;
    this.name = name;
  }

  /** True once in a while for a server that is down, so that it can recover. */
  takeRetry(now: number): boolean {
    if (now < this.#retryAt) return false;
    this.#retryAt = now + RETRY_AFTER_MS;
    return true;
  }

  answered(ms: number): void {
    this.latencyMs = ms * LATENCY_WEIGHT + (this.latencyMs ?? ms) * (1 - LATENCY_WEIGHT);
    this.#errors = 0;
  }

  erred(now: number): void {
    if (++this.#errors >= MAX_ERRORS) this.failed(now);
  }

  failed(now: number): void {
    this.state = "down";
    this.#retryAt = now + RETRY_AFTER_MS;
  }
}

export class Pool {
  readonly name: string;
  readonly config: PoolConfig;
  readonly servers: readonly Server[];
  /** Changes whenever the configuration could make it serve another site. */
  readonly identity: string;

  constructor(name: string, config: PoolConfig) {
    this.name = name;
    this.config = config;
    this.servers = config.urls.map((url, index) => new Server(url, `${name}/${index + 1}`));
    this.identity = `${name}=${config.urls.toSorted().join()};${config.origin_host ?? ""}`;
  }

  /** The servers to try, in the owner's order, but those that are down last. */
  candidates(now: number): readonly Server[] {
    // With active checks, only a check brings a server back.
    const mayRetry = !this.config.health_check;
    const up = this.servers.filter(
      (each) => each.state !== "down" || (mayRetry && each.takeRetry(now)),
    );
    return [...up, ...this.servers.filter((each) => !up.includes(each))];
  }
}

let pools: Map<string, Pool> | undefined;

export function allPools(config: Config): ReadonlyMap<string, Pool> {
  pools ??= new Map(
    Object.entries(poolsOf(config)).map(([name, own]) => [name, new Pool(name, own)]),
  );
  return pools;
}

/** Different origins never share a cache entry; the servers of one pool do. */
export function identityOf(config: Config, { pool, host = "" }: Route["origin"]): string {
  return (allPools(config).get(pool)?.identity ?? (pool === DEFAULT_POOL ? "zone" : pool)) + host;
}
