import { newIsolate } from "rehearsed-bundle";
import { globals, limitedEnv, type RigEnv } from "./platform.ts";

type Entrypoint = new (ctx: ExecutionContext, env: object) => object;
const Real = newIsolate(globals).default as unknown as Entrypoint;

/** The API or the MCP Worker, whose calls to other Workers count against a request's limits. */
export default class extends Real {
  constructor(ctx: ExecutionContext, env: RigEnv) {
    super(ctx, limitedEnv(env));
  }
}
