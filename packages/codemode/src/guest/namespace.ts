import type { Attempt } from "../sandbox/protocol.ts";

export function unwrap<T>(attempt: Attempt<T>, blame = new Error()): T {
  if ("value" in attempt) return attempt.value;
  const { headers, ...shown } = attempt.error;
  throw withHidden(Object.assign(blame, shown), { headers });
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
    Object.defineProperty(target, name, {
      value,
      enumerable: false,
      configurable: true,
      writable: true,
    });
  }
  return target;
}

/** Reports each read of a name that `target` lacks. As a prototype, it slows no other read. */
export function onMiss<T extends object>(target: T, report: (name: string) => void): T {
  const get = (plain: object, key: string | symbol) => {
    if (typeof key === "string") report(key);
    return Reflect.get(plain, key);
  };
  return Object.setPrototypeOf(target, new Proxy({}, { get }));
}
