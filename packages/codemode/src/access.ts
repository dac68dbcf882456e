import type { Caller, UpstreamOptions } from "./options.ts";

/** Why `caller` may not do something that needs `scope`, or `undefined` if they may. */
export function refusalOf(
  upstream: { target: string; options: UpstreamOptions },
  caller: Caller,
  write: boolean,
  scope: string | null = `${upstream.target}:${write ? "write" : "read"}`,
): string | undefined {
  if (write && upstream.options.readOnly) return `${upstream.target} is read-only`;
  if (scope === null || (caller.permits?.(scope) ?? true)) return undefined;
  return `it needs the scope ${scope}`;
}
