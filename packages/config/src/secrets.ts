/** The environment variables that keys ending in `_env` name, at any depth of `section`. */
export function secretNames(section: unknown): string[] {
  if (typeof section !== "object" || section === null) return [];
  return Object.entries(section).flatMap(([key, value]) =>
    key.endsWith("_env") && typeof value === "string" ? [value] : secretNames(value),
  );
}

/** The prefix keeps a user's variable name from shadowing one of a Worker's own bindings. */
export function secretBinding(name: string): string {
  return `SECRET_${name}`;
}

export function readSecret(env: object, name: string): string | undefined {
  const value: unknown = Reflect.get(env, secretBinding(name));
  return typeof value === "string" ? value : undefined;
}
