import { useEffect, useRef, useState } from "preact/hooks";

export interface Resource<T> {
  /** The latest result. It stays while the next one loads, so that the page does not jump. */
  data: T | undefined;
  error: Error | undefined;
  loading: boolean;
  reload(): void;
}

const toError = (cause: unknown) => (cause instanceof Error ? cause : new Error(String(cause)));

/**
 * Loads data when `keys` change (compared as JSON). It loads again, quietly, every `refreshMs`
 * while the tab is visible and when `refreshOn` changes. A superseded load is dropped.
 */
export function useResource<T>(
  load: (signal: AbortSignal) => Promise<T>,
  keys: readonly unknown[] = [],
  { refreshMs, refreshOn }: { refreshMs?: number; refreshOn?: unknown } = {},
): Resource<T> {
  const key = JSON.stringify(keys);
  const [attempt, setAttempt] = useState(0);
  const [state, setState] = useState<{ key?: string; data?: T; error?: Error }>({});

  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const refresh = () => {
      if (!refreshMs) return;
      timer = setTimeout(() => (document.hidden ? refresh() : run()), refreshMs);
    };
    const run = async () => {
      const outcome = await load(signal).then(
        (data) => ({ data }),
        (cause) => ({ error: toError(cause) }),
      );
      if (signal.aborted) return;
      setState({ key, ...outcome });
      refresh();
    };
    run();
    return () => {
      controller.abort();
      clearTimeout(timer);
    };
  }, [key, attempt, refreshMs, refreshOn]);

  return {
    data: state.data,
    error: state.error,
    loading: state.key !== key,
    reload: () => setAttempt((count) => count + 1),
  };
}

export interface Action<Args extends unknown[], T> {
  /** Never rejects: a failure lands in `error`. Ignored while an earlier run is pending. */
  run(...args: Args): Promise<void>;
  reset(): void;
  pending: boolean;
  result: T | undefined;
  error: Error | undefined;
}

/** Tracks a write: `const save = useAction(() => zoneApi(...))`. */
export function useAction<Args extends unknown[], T>(
  perform: (...args: Args) => Promise<T>,
): Action<Args, T> {
  const [{ result, error }, setOutcome] = useState<{ result?: T; error?: Error }>({});
  const pending = useRef(false);
  return {
    async run(...args) {
      if (pending.current) return;
      pending.current = true;
      setOutcome({});
      try {
        setOutcome({ result: await perform(...args) });
      } catch (cause) {
        setOutcome({ error: toError(cause) });
      } finally {
        pending.current = false;
      }
    },
    reset: () => setOutcome({}),
    pending: pending.current,
    result,
    error,
  };
}
