import { WorkerEntrypoint } from "cloudflare:workers";
import type { Sandbox } from "@selvedge/codemode/protocol";
import { dynamicWorkerSandbox } from "@selvedge/codemode/sandbox";
import type { SandboxService } from "@selvedge/contract/sandbox";

interface Env {
  LOADER: WorkerLoader;
}

let sandbox: Sandbox | undefined;

/** Holds the loader and nothing else, so that locally it can be killed with nothing else lost. */
export default class extends WorkerEntrypoint<Env> implements SandboxService, Sandbox {
  run(...call: Parameters<Sandbox["run"]>): Promise<unknown> {
    sandbox ??= dynamicWorkerSandbox(this.env.LOADER);
    return sandbox.run(...call);
  }

  async ping(): Promise<void> {}

  /** Answers the watchdog, which speaks only HTTP. */
  override fetch(): Response {
    return new Response(null, { status: 204 });
  }
}
