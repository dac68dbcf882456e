import { askUpperTier } from "../tiers/lower.ts";
import type { Upstream } from "../visit.ts";
import { origin } from "./origin.ts";

/** What lies behind the cache: the upper tier if there is one, else the origin or the resizer. */
export const upstream: Upstream = async (visit, outgoing) => {
  const { headers, derivation, isShareable } = outgoing;
  const reply = isShareable && (await askUpperTier(visit, outgoing));
  if (reply) return reply;
  if (derivation) return { response: await derivation.make(headers.get("if-none-match")) };
  return origin(visit, outgoing);
};
