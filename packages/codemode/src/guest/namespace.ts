import type { Attempt } from "../sandbox/protocol.ts";

export function unwrap<T>(attempt: Attempt<T>, blame = new Error()): T {
  if ("value" in attempt) return attempt.value;
  throw Object.assign(blame, attempt.error);
}

/** Names that the language or the serialiser asks any object about. */
const PROBES = new Set(["then", "toJSON"]);

/** Makes a wrong name an error instead of `undefined`. It gives `advice`, or the right names. */
export function namespace<T extends object>(label: string, members: T, advice?: string): T {
  return new Proxy(members, {
    get(target, key) {
      if (typeof key === "symbol" || key in target || PROBES.has(key)) {
        return Reflect.get(target, key);
      }
      if (advice) throw new Error(`${label}.${key} does not exist here. ${advice}`);
      const names = Object.keys(target).join(", ") || "none";
      throw new Error(`${label}.${key} does not exist, or you may not use it. Available: ${names}`);
    },
  });
}

/** Adds properties that do not show among an object's keys, or in its JSON. */
export function withHidden<T extends object>(target: T, hidden: object): T {
  for (const [name, value] of Object.entries(hidden)) {
    Object.defineProperty(target, name, { value, enumerable: false, configurable: true });
  }
  return target;
}

/** Globals that a script might expect, such as those of the other tool, explain their absence. */
export function defineMisplaced(names: string[], advice: string): void {
  for (const name of names) {
    Object.defineProperty(globalThis, name, {
      configurable: true,
      get() {
        throw new ReferenceError(`${name} is not available here: ${advice}`);
      },
    });
  }
}

/** How a script writes the member `name` of `owner`. */
export const memberOf = (owner: string, name: string): string =>
  /^[A-Za-z_$][\w$]*$/.test(name) ? `${owner}.${name}` : `${owner}[${JSON.stringify(name)}]`;
