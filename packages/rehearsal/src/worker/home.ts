import { newIsolate } from "rehearsed-bundle";
import { calls, globals, limitedEnv, type RigEnv } from "./platform.ts";

// Where the gateway's Durable Objects live: a data centre that no visitor reaches.

type ObjectClass = new (ctx: DurableObjectState, env: object) => object;
const gateway = newIsolate(globals);

export const { RateCounters } = gateway;

export class UpperTier extends (gateway.UpperTier as ObjectClass) {
  constructor(ctx: DurableObjectState, env: RigEnv) {
    // An object's limits start again with each call that it gets.
    super(ctx, limitedEnv(env, Infinity));
  }
}

export default { fetch: () => Response.json(calls) };
