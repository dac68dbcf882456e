import { admit } from "./admission.ts";
import type { CacheOverrides } from "./overrides.ts";
import {
  type CacheSettings,
  DEFAULT_CACHE_SETTINGS,
  type Policy,
  type StoredResponse,
} from "./policy.ts";

export const START = Date.UTC(2026, 0, 1);

export function httpDate(secondsFromStart: number): string {
  return new Date(START + secondsFromStart * 1000).toUTCString();
}

/** One exchange for a test, with everything that it leaves out at its default. */
export interface Case {
  path?: string;
  status?: number;
  request?: Record<string, string>;
  response?: Record<string, string>;
  settings?: Partial<CacheSettings>;
  overrides?: CacheOverrides;
}

export function policyOf({ settings, overrides = {} }: Case, elapsedSeconds = 0): Policy {
  return {
    settings: { ...DEFAULT_CACHE_SETTINGS, ...settings },
    overrides,
    now: () => START + elapsedSeconds * 1000,
  };
}

export function admissionOf(example: Case) {
  const { path = "/page", status = 200, request, response } = example;
  return admit(policyOf(example), {
    request: { url: new URL(path, "https://example.com"), headers: new Headers(request) },
    response: { status, statusText: "", headers: new Headers(response) },
    requestedAt: START,
  });
}

export function storedOf(example: Case): StoredResponse {
  const { stored, refusal } = admissionOf(example);
  if (!stored) throw new Error(`The response was refused: ${refusal}`);
  return stored;
}
