import type { Config } from "@selvedge/config";
import type { WorkerdProcess } from "../runtime/workerd-process.ts";

/** Returns the function that ends the watch. */
export function watchSandbox(
  _sandbox: WorkerdProcess,
  _socket: string,
  _config: Config,
): () => void {
  return () => {};
}
