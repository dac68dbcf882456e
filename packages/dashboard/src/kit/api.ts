import { InputError, problemOf } from "./problems.ts";
import { endSession, session } from "./session.ts";

type QueryValue = string | number | boolean | undefined;

export interface ApiRequest {
  method?: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** An array repeats its key. Undefined values are left out. */
  query?: Record<string, QueryValue | readonly QueryValue[]>;
  /** A string goes as text/plain, a Blob as it is, and anything else as JSON. */
  body?: unknown;
  signal?: AbortSignal;
  /** The `ETag` of what a write replaces. */
  ifMatch?: string;
  /** Defaults to the signed-in token. */
  token?: string;
}

export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** Calls a path under `/client/v4` for its raw response. Throws an `InputError` or `ApiError`. */
export async function apiFetch(path: string, request: ApiRequest = {}): Promise<Response> {
  const { method, query = {}, body, signal, ifMatch, token = session.get()?.token } = request;
  const url = new URL(`/client/v4${path}`, location.origin);
  for (const [key, values] of Object.entries(query)) {
    for (const value of [values].flat()) {
      if (value !== undefined) url.searchParams.append(key, String(value));
    }
  }
  const isRaw = body === undefined || typeof body === "string" || body instanceof Blob;
  const response = await fetch(url, {
    method: method ?? (body === undefined ? "GET" : "POST"),
    headers: {
      authorization: `Bearer ${token}`,
      ...(ifMatch && { "if-match": ifMatch }),
      ...(isRaw ? {} : { "content-type": "application/json" }),
    },
    body: isRaw ? body : JSON.stringify(body),
    credentials: "omit",
    signal,
  }).catch(() => {
    throw new ApiError(0, "Selvedge did not answer. Check that it is running, and try again.");
  });
  if (response.ok) return response;
  if (response.status === 401) endSession(token);
  throw await failureOf(response, body);
}

/** The statuses by which the API blames what was sent. */
const INPUT_STATUSES = [400, 409, 413, 415, 422];

async function failureOf(response: Response, sent: unknown): Promise<Error> {
  const { status } = response;
  if (status === 412) return new ApiError(412, "This was changed elsewhere just now. Try again.");
  const envelope: { errors?: { message: string }[] } = await response.json().catch(() => ({}));
  if (!envelope.errors?.length)
    return new ApiError(status, `The API answered with status ${status}.`);
  const error = new InputError(envelope.errors.map(({ message }) => problemOf(message, sent)));
  return INPUT_STATUSES.includes(status) ? error : new ApiError(status, error.message);
}

/** Calls a path under `/client/v4` and unwraps the envelope's `result`. */
export async function api<T>(path: string, request?: ApiRequest): Promise<T> {
  const envelope: { result: T } = await (await apiFetch(path, request)).json();
  return envelope.result;
}

export const zonePath = (path: string) => `/zones/${session.get()?.zone.id}${path}`;

export const accountPath = (path: string) => `/accounts/${session.get()?.zone.account.id}${path}`;

/** As `api`, for a path under the zone: `zoneApi("/purge_cache", { body })`. */
export const zoneApi = <T>(path: string, request?: ApiRequest) => api<T>(zonePath(path), request);
