/** A real bundle, wrapped by `modules.ts` so that each call gives a new copy of its globals. */
declare module "rehearsed-bundle" {
  export function newIsolate(globals: { fetch: typeof fetch; caches: CacheStorage }): Isolate;

  export interface Isolate {
    default: {
      fetch(request: Request, env: object, ctx: object): Response | Promise<Response>;
    };
    [name: string]: unknown;
  }
}
