import { createStore, useStore } from "./store.ts";

/** The part of the URL after `#`: `#/cache?metric=bytes` is page `cache` with one parameter. */
export interface Route {
  page: string;
  params: URLSearchParams;
}

const HOME_PAGE = "overview";

function readRoute(): Route {
  const [, page, query] = /^#\/?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { page: page || HOME_PAGE, params: new URLSearchParams(query) };
}

const route = createStore(readRoute());
addEventListener("hashchange", () => route.set(readRoute()));

export const useRoute = () => useStore(route);

/** Changes parameters in one history step. `null` removes one, and an array repeats it. */
export function setParams(
  changes: Record<string, string | readonly string[] | null>,
  { replace = false } = {},
): void {
  const { page, params } = readRoute();
  for (const [key, values] of Object.entries(changes)) {
    params.delete(key);
    for (const value of [values ?? []].flat()) params.append(key, value);
  }
  const hash = `#/${page}${params.size > 0 ? `?${params}` : ""}`;
  history[replace ? "replaceState" : "pushState"](null, "", hash);
  route.set(readRoute());
}

/** Like `useState`, but kept in the URL, so that it survives a reload and can be shared. */
export function useParam(key: string, fallback = ""): [string, (value: string) => void] {
  const value = useRoute().params.get(key) ?? fallback;
  return [value, (next) => setParams({ [key]: next === fallback ? null : next })];
}

/** A parameter with fixed choices. Any other value in the URL reads as the fallback. */
export function useChoice<const T extends string>(
  key: string,
  choices: readonly T[],
  fallback: NoInfer<T>,
): [T, (value: T) => void] {
  const [value, setValue] = useParam(key, fallback);
  return [choices.find((choice) => choice === value) ?? fallback, setValue];
}
