import { request } from "node:http";
import type { Config } from "@selvedge/config";
import pidusage from "pidusage";
import type { WorkerdProcess } from "../runtime/workerd-process.ts";

const CHECK_MS = 200;
/** Past a script's deadline, so that the host has reported it and no honest script is cut short. */
const GRACE_MS = 300;

/**
 * Kills the sandbox process when a script stalls it or fills its memory. workerd enforces no limit
 * of its own, and a stalled process runs no timer, so only something outside it can.
 * Returns the function that ends the watch.
 */
export function watchSandbox(
  sandbox: WorkerdProcess,
  socket: string,
  config: () => Config,
): () => void {
  // Checks are counted, not timed, so that a laptop waking from sleep is not taken for a stall.
  const patience = () => Math.ceil((config().codemode.timeout_ms + GRACE_MS) / CHECK_MS);
  let unansweredFor: number | undefined;

  function checkPulse(): void {
    if (unansweredFor !== undefined) {
      if (++unansweredFor >= patience()) sandbox.kill();
      return;
    }
    unansweredFor = 0;
    request({ socketPath: socket, agent: false }, (response) => response.resume())
      .on("error", () => {}) // A dead process is the supervisor's concern.
      .on("close", () => {
        unansweredFor = undefined;
      })
      .end();
  }

  async function checkMemory(pid: number): Promise<void> {
    const usage = await pidusage(pid).catch(() => undefined);
    const limit = config().codemode.memory_mb * 2 ** 20;
    if (usage && usage.memory > limit && sandbox.pid === pid) sandbox.kill();
  }

  const timer = setInterval(() => {
    if (sandbox.pid === undefined) return;
    checkPulse();
    void checkMemory(sandbox.pid);
  }, CHECK_MS).unref();
  return () => clearInterval(timer);
}
