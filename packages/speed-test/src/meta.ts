/** The body of `GET /_edge/speed/meta`. A place that is not known is left out, never guessed. */
export interface SpeedMeta {
  clientIp: string;
  asn?: number;
  asOrganization?: string;
  colo?: string;
  country?: string;
  city?: string;
  /** What is left of this client's data budget, or null if there is none. */
  remainingBytes: number | null;
  /** Present when the owner has configured a TURN server. */
  turn?: { server: string; username: string; credential: string };
}

const DEADLINE_MS = 15_000;

export async function fetchMeta(origin: string, stop?: AbortSignal): Promise<SpeedMeta> {
  const signal = AbortSignal.any([AbortSignal.timeout(DEADLINE_MS), ...(stop ? [stop] : [])]);
  const response = await fetch(new URL("/_edge/speed/meta", origin), { signal }).catch(() => {
    stop?.throwIfAborted();
    throw new Error(`${origin} did not answer.`);
  });
  const body = (await response.json().catch(() => null)) as
    | (SpeedMeta & { error?: unknown })
    | null;
  if (response.ok && body?.remainingBytes !== undefined) return body;
  if (typeof body?.error === "string") throw new Error(body.error);
  throw new Error(`${origin} has no Selvedge speed test (status ${response.status}).`);
}
