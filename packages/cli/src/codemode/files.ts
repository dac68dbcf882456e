import { readFile, rename, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { CLOUDFLARE_SPEC_URL } from "@selvedge/codemode/cloudflare";
import { type ApiConfig, type Config, OWN_API } from "@selvedge/config";
import { type FileStatus, statusFile } from "@selvedge/contract/sandbox";
import { UsageError } from "../errors.ts";

export function checkDefaultApi({ apis, default_api }: Config): void {
  const names = [OWN_API, ...Object.keys(apis)];
  if (names.includes(default_api)) return;
  throw new UsageError(`default_api: "${default_api}" is not one of ${names.join(", ")}`);
}

/** Where an API's document is. A file is relative to `folder`. */
export function specUrl({ spec = CLOUDFLARE_SPEC_URL }: ApiConfig, folder: string): URL {
  return (/^https?:\/\//i.test(spec) && URL.parse(spec)) || pathToFileURL(resolve(folder, spec));
}

/** The MCP Worker may read the file at any moment, and must see the old one or the new. */
export async function replaceFile(file: string, content: string | Uint8Array): Promise<void> {
  const draft = `${file}.${crypto.randomUUID()}`;
  await writeFile(draft, content);
  await rename(draft, file);
}

export const setStatus = (file: string, status: FileStatus): Promise<void> =>
  replaceFile(statusFile(file), JSON.stringify(status));

export const readStatus = (file: string): Promise<FileStatus | undefined> =>
  readFile(statusFile(file), "utf8")
    .then(JSON.parse)
    .catch(() => undefined);
