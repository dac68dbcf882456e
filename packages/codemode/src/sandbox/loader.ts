import type { WorkerEntrypoint } from "cloudflare:workers";
import { errorMessage } from "@selvedge/platform/log";
import { buffer, guest } from "#guest";
import {
  archiveModule,
  BUFFER_MODULE,
  digestsOf,
  type Host,
  type Job,
  type Outcome,
  type Sandbox,
  SCRIPT_MODULE,
} from "./protocol.ts";

type Guest = WorkerEntrypoint & { run(job: Omit<Job, "script">, host: Host): Promise<Outcome> };

const COMPATIBILITY = {
  compatibilityDate: "2026-09-01",
  compatibilityFlags: [
    "no_nodejs_compat",
    "no_nodejs_compat_v2",
    "disallow_importable_env",
    "disallow_eval_during_startup",
  ],
};

/** Bytes of archives kept between calls, so that a remote host sends each only once. */
const MAX_KEPT_BYTES = 48 * 1024 * 1024;

/** Runs each script in a fresh Dynamic Worker that has no network, bindings or secrets. */
export function dynamicWorkerSandbox(loader: WorkerLoader): Sandbox {
  const kept = new Map<string, ArrayBuffer>();

  function keep(digest: string, archive: Uint8Array): ArrayBuffer {
    const total = kept.values().reduce((sum, other) => sum + other.byteLength, archive.length);
    if (total > MAX_KEPT_BYTES) kept.clear();
    const copy = archive.slice().buffer;
    kept.set(digest, copy);
    return copy;
  }

  return {
    async run(job, host, readArchive) {
      const { script, ...settings } = job;
      const modules: WorkerLoaderWorkerCode["modules"] = {
        "guest.js": guest,
        [SCRIPT_MODULE]: script,
        // Only a script that names it pays to compile it.
        [BUFFER_MODULE]: /\bBuffer\b/.test(script) ? buffer : "",
      };
      for (const digest of digestsOf(job)) {
        const data = kept.get(digest) ?? keep(digest, await readArchive(digest));
        modules[archiveModule(digest)] = { data };
      }
      try {
        // `load` frees the isolate afterwards; `get` with a new name each time never would.
        const worker = loader.load({
          ...COMPATIBILITY,
          mainModule: "guest.js",
          modules,
          globalOutbound: null,
          limits: { cpuMs: job.timeoutMs },
        });
        return await worker.getEntrypoint<Guest>().run(settings, host);
      } catch (error) {
        return { error: { message: `The script was stopped: ${errorMessage(error)}` } };
      }
    },
  };
}
