import type { Config } from "@selvedge/config";
import type { Setting } from "@selvedge/contract/documents";
import type { Access, Area, Principal } from "@selvedge/contract/scopes";
import type { z } from "zod";
import type { Env } from "../env.ts";
import type { Tagged } from "./conditional.ts";
import type { Page } from "./envelope.ts";

/** The prefix of the zone's operations. The router checks `zone_id` itself. */
export const ZONE = "/zones/{zone_id}";
/** The prefix of the account's operations. The router checks `account_id` itself. */
export const ACCOUNT = "/accounts/{account_id}";

type OwnScope = `${Area}:${Access}`;

/** Media types, each with a description of the content. */
type MediaTypes = Record<string, string>;

export interface Call<Params, Query, Body> {
  params: Params;
  query: Query;
  body: Body;
  request: Request;
  principal: Principal;
  config: Config;
  env: Env;
  ctx: ExecutionContext;
}

/** All that there is to know about an operation: its route, guard, validation and OpenAPI entry. */
export interface Operation<
  Params = unknown,
  Query = unknown,
  Body = unknown,
  Result = unknown,
  Info = unknown,
> {
  id: string;
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** Below `/client/v4`, with `{name}` for each parameter. */
  path: string;
  summary: string;
  description?: string;
  /**
   * A POST that changes nothing takes a read scope. Null admits any valid token. A list admits a
   * holder of any of its scopes, and the handler checks which one this request needs.
   */
  scope: OwnScope | readonly OwnScope[] | null;
  /** Object schemas. Their input is text, and a query key that is declared as an array may repeat. */
  params?: z.ZodType<Params>;
  query?: z.ZodType<Query>;
  /** The JSON body. An empty one reads as `{}`. */
  body?: z.ZodType<Body>;
  maxBodyBytes?: number;
  /**
   * Bodies that the handler reads from `request` itself, within its own limits. If there is a
   * `body` schema too, it is used for every other media type, and `body` is undefined for these.
   */
  upload?: MediaTypes;
  /** The envelope's `result`. With neither this nor `download`, the handler answers 204. */
  result?: z.ZodType<Result>;
  /** The envelope's `result_info`, for a handler that returns a `Page`. */
  resultInfo?: z.ZodType<Info>;
  /** What the handler may return as a `Response`, outside the envelope. */
  download?: MediaTypes;
  handle(
    call: Call<Params, Query, Body>,
  ): Awaitable<
    NoInfer<Result | Page<Result, Info> | Tagged<Result | Page<Result, Info>>> | Response
  >;
}

type Awaitable<T> = T | Promise<T>;

/** Infers the handler's types from the schemas. */
export function operation<Params, Query, Body, Result, Info = never>(
  definition: Operation<Params, Query, Body, Result, Info>,
): Operation {
  return definition;
}

export interface CheckedSetting<T> extends Setting<T> {
  /** Throws an `ApiError` to refuse a value for a reason that its schema cannot see. */
  check?(value: T, env: Env): Promise<void>;
}

/** One area's share of the API. */
export interface Feature {
  /** The OpenAPI tag of its operations. */
  name: string;
  operations: Operation[];
  settings?: CheckedSetting<unknown>[];
}
