type Fields = Record<string, string | number | boolean | undefined>;

/**
 * Writes one JSON line. Fields are flat on purpose: passing a whole request, header set or
 * environment is how secrets get into logs.
 */
export function log(level: "info" | "warn" | "error", event: string, fields: Fields = {}): void {
  console[level](JSON.stringify({ time: new Date().toISOString(), level, event, ...fields }));
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
