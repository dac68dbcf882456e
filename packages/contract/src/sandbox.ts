import type { Service } from "./service.ts";

/** It is also a `Sandbox` of `@selvedge/codemode`, on which only the two ends need depend. */
export interface SandboxService extends Service {}

/** The file in the MCP Worker's `SPECS` that holds an API's archive, gzipped. */
export const specFile = (api: string): string => `${api}.bin`;

/** The word vectors, gzipped too. No API's name begins with an underscore. */
export const LEXICON_FILE = "_lexicon.bin";

/** Lies beside each of those files, and says whether it can be read. */
export const statusFile = (file: string): string => `${file}.status`;
export type FileStatus =
  /** `source` is the SHA-256 of the API's `spec` setting, which may have changed since. */
  { version: string; source?: string } | { pending: true } | { error: string };

/** The MCP Worker's bindings, in a local run only, that make `SANDBOX` one of `total` processes. */
export const spareSandboxes = (total: number) =>
  Array.from({ length: total - 1 }, (_, at) => `SPARE_SANDBOX_${at}` as const);
