// On Cloudflare a request may call Workers 32 times. Calls on a function that one such call has
// returned are part of that call, so work that needs many goes through a session.

export type Session = (method: string, args: unknown[]) => Promise<unknown>;

export interface SessionService {
  session(): Session;
}

type Methods = Record<string, (...args: unknown[]) => Promise<unknown>>;

/** In an entrypoint: `session() { return sessionOf(this); }` */
export function sessionOf(entrypoint: object): Session {
  return (method, args) => Reflect.apply(Reflect.get(entrypoint, method), entrypoint, args);
}

/**
 * The bindings for one request, in which each of these services is called once however much it is
 * used: `inSessions(env, "IMAGES", "MATCHER")`. No other request can use them.
 */
export function inSessions<
  Name extends string,
  Env extends Record<Name, SessionService> & { RUNTIME?: "local" },
>(env: Env, ...names: Name[]): Env {
  // A server has no such limit, and a session would not outlive the restart of a process.
  if (env.RUNTIME === "local") return env;
  return { ...env, ...Object.fromEntries(names.map((name) => [name, inSession(env[name])])) };
}

function inSession(service: SessionService): Methods {
  let session: Session | undefined;
  const call =
    (method: string) =>
    (...args: unknown[]) => {
      session ??= service.session();
      return session(method, args);
    };
  return new Proxy({}, { get: (_, method: string) => call(method) });
}
