import { sentenceOf } from "./problems.ts";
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

/** Calls a path under `/client/v4` and returns the raw response. Throws `ApiError` on failure. */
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
  throw new ApiError(response.status, await failureMessage(response));
}

async function failureMessage(response: Response): Promise<string> {
  if (response.status === 412) return "This was changed elsewhere just now. Try again.";
  const envelope: { errors?: { message: string }[] } = await response.json().catch(() => ({}));
  const messages = envelope.errors?.map((error) => sentenceOf(error.message)).join("\n");
  return messages || `The API answered with status ${response.status}.`;
}

/** Calls a path under `/client/v4` and unwraps the envelope's `result`. */
export async function api<T>(path: string, request?: ApiRequest): Promise<T> {
  const envelope: { result: T } = await (await apiFetch(path, request)).json();
  return envelope.result;
}

export const zonePath = (path: string) => `/zones/${session.get()?.zone.id}${path}`;

/** As `api`, for a path under the zone: `zoneApi("/purge_cache", { body })`. */
export const zoneApi = <T>(path: string, request?: ApiRequest) => api<T>(zonePath(path), request);
