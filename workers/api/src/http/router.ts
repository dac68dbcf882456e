import { configOf } from "@selvedge/config";
import { API_BASE_PATH, READ_ONLY_HEADER } from "@selvedge/contract/api";
import { clientOf } from "@selvedge/contract/client";
import { allows, type Principal } from "@selvedge/contract/scopes";
import { callSupervisor } from "@selvedge/contract/supervisor";
import { discardBody, errorMessage, log } from "@selvedge/platform";
import { type Context, Hono } from "hono";
import type { Env } from "../env.ts";
import { identityOf } from "../zone/client.ts";
import { failure, success } from "./envelope.ts";
import { ApiError, validate } from "./errors.ts";
import { DEFAULT_MAX_BODY_BYTES, isUpload, readJson, readQuery } from "./input.ts";
import type { Operation } from "./operation.ts";

interface Bindings {
  env: Env;
  ctx: ExecutionContext;
  /** Throws an `ApiError` if the request has no valid credential. */
  identify(): Promise<Principal>;
}

type Routed = { Bindings: Bindings; Variables: { principal: Principal } };

export function createRouter(operations: Operation[]): Hono<Routed> {
  const app = new Hono<Routed>({ strict: false }).basePath(API_BASE_PATH);

  app.use(async (c, next) => {
    const requestId = clientOf(c.req.raw)?.requestId ?? crypto.randomUUID();
    try {
      c.set("principal", await c.env.identify());
      await next();
    } catch (error) {
      if (error instanceof ApiError && error.cause) logFailure(error.cause, requestId);
      const known = error instanceof ApiError ? error : unexpected(error, requestId);
      c.res = failure(known.status >= 500 ? await blameDisk(c.env.env, known) : known);
    }
    if (!c.res.ok) await discardBody(c.req.raw);
    c.header("x-request-id", requestId);
    c.header("cache-control", "no-store");
    c.header("x-content-type-options", "nosniff");
  });
  app.onError((error) => {
    throw error;
  });

  // Literal segments first, so that /user/tokens/verify is not taken for a token's id.
  const ordered = operations.toSorted((a, b) => parameterCount(a) - parameterCount(b));
  for (const operation of ordered) {
    app.on(operation.method, routeOf(operation.path), (c) => run(operation, c));
  }
  for (const [path, siblings] of Map.groupBy(ordered, ({ path }) => path)) {
    const allow = siblings.map(({ method }) => method).join(", ");
    app.all(routeOf(path), () => {
      throw new ApiError(405, `${path} takes ${allow}`, { headers: { allow } });
    });
  }
  app.all("*", () => {
    throw new ApiError(404, `No such operation. ${API_BASE_PATH}/openapi.json lists them all`);
  });
  return app;
}

async function run(operation: Operation, c: Context<Routed>): Promise<Response> {
  const { env, ctx } = c.env;
  const { scope, params, query, body, maxBodyBytes = DEFAULT_MAX_BODY_BYTES } = operation;
  const request = c.req.raw;
  const principal = c.get("principal");
  const scopes = [scope ?? []].flat();
  if (scope && !scopes.some((each) => allows(principal.scopes, each))) {
    throw new ApiError(403, `This operation needs the scope ${scopes.join(" or ")}`);
  }
  const { zone_id, account_id, ...ownParams } = c.req.param();
  await checkIdentity(env, zone_id, account_id);

  const outcome = await operation.handle({
    params: params && validate(params, ownParams, "path"),
    query: query && validate(query, readQuery(new URL(request.url), query), "query"),
    body:
      body && !isUpload(request, operation)
        ? validate(body, await readJson(request, maxBodyBytes), "body")
        : undefined,
    request,
    principal,
    config: configOf(env),
    env,
    ctx,
  });
  const response = outcome instanceof Response ? outcome : success(outcome);
  if (request.method === "POST" && scopes[0]?.endsWith(":read")) {
    response.headers.set(READ_ONLY_HEADER, "1");
  }
  return response;
}

async function checkIdentity(env: Env, zoneId?: string, accountId?: string): Promise<void> {
  if (zoneId === undefined && accountId === undefined) return;
  const identity = await identityOf(env);
  if (zoneId !== undefined && zoneId !== identity.zoneId) {
    throw new ApiError(404, "No such zone. GET /zones gives the zone's id");
  }
  if (accountId !== undefined && accountId !== identity.accountId) {
    throw new ApiError(404, "No such account. GET /accounts gives the account's id");
  }
}

function logFailure(error: unknown, requestId: string): void {
  log("error", "api.failed", { request_id: requestId, error: errorMessage(error) });
}

function unexpected(error: unknown, requestId: string): ApiError {
  logFailure(error, requestId);
  return isOutage(error)
    ? new ApiError(503, "A Worker that this operation needs is not answering. Try again", {
        headers: { "retry-after": "1" },
      })
    : new ApiError(500, `Internal error. The log has its cause under request ${requestId}`);
}

/** The runtime reports a full disk as an internal error, or as a lost Durable Object. */
async function blameDisk({ SUPERVISOR }: Env, error: ApiError): Promise<ApiError> {
  const isFull =
    SUPERVISOR && (await callSupervisor(SUPERVISOR, "is-disk-full").catch(() => false));
  if (!isFull) return error;
  const message = "The disk that holds the data folder is full. Free some space and try again";
  return new ApiError(507, message, { result: error.result });
}

/** The runtime marks a lost connection or a busy Durable Object with these properties. */
function isOutage(error: unknown): boolean {
  return error instanceof Error && ("retryable" in error || "overloaded" in error);
}

function routeOf(path: string): string {
  return path.replace(/\{(\w+)\}/g, ":$1");
}

function parameterCount({ path }: Operation): number {
  return path.split("{").length;
}
