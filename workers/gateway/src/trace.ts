import type { CacheDecision } from "@selvedge/http-cache";
import type { Failure } from "@selvedge/http-cache/engine";

export interface Observations {
  /** The overall attack score, from 1 to 99. */
  attackScore?: number | undefined;
  /** The action of the firewall event that decided the request. */
  securityAction?: string | undefined;
  /** `ttl` is the freshness lifetime in seconds. */
  cache?: CacheDecision & { ttl: number | undefined };
  /** The time to the origin's headers and their status, if this request waited for them. */
  originMs?: number | undefined;
  originStatus?: number | undefined;
  /** If it waited for the origin: the analytics' fields of these names. */
  guest?: "yes" | "no" | "new" | undefined;
  variantMark?: number | undefined;
  /** The server that was asked last, as `pool/position`. */
  originServer?: string;
  /** Why the origin gave no response. */
  failure?: Failure | undefined;
  /** How much smaller the image that was sent is than its source. */
  bytesSaved?: number;
  /** The size of a body that declared none, once it has ended. */
  sentBytes?: Promise<number>;
}

/** What happened to a request, for analytics and logs. How to serve it is the route's to say. */
export class Trace {
  readonly #seen: Observations = {};

  get seen(): Readonly<Observations> {
    return this.#seen;
  }

  add(observations: Observations): void {
    Object.assign(this.#seen, observations);
  }
}
