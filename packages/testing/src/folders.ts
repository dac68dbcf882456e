import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT } from "@selvedge/cli/workers";

/** A path in the folder of real inputs beside the checkout, such as `data/openapi/stripe.json`. */
export function sharedPath(...parts: string[]): string {
  return join(ROOT, "../shared", ...parts);
}

export function temporaryFolder(): { path: string; remove(): Promise<void> } {
  const path = mkdtempSync(join(tmpdir(), "selvedge-test-"));
  return { path, remove: () => rm(path, { recursive: true, force: true }) };
}
