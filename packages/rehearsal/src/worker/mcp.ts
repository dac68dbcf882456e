import { newIsolate } from "rehearsed-bundle";
import { globals, limitedEnv, type RigEnv } from "./platform.ts";

type Entrypoint = new (ctx: ExecutionContext, env: object) => object;
const Real = newIsolate(globals).default as unknown as Entrypoint;

/** A script's calls to the API and the sandbox count against its request's limits. */
export default class extends Real {
  constructor(ctx: ExecutionContext, env: RigEnv) {
    super(ctx, limitedEnv(env));
  }
}
