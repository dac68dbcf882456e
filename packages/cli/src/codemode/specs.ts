import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { completeCloudflareDocument } from "@selvedge/codemode/cloudflare";
import type { ApiConfig } from "@selvedge/config";
import { specFile } from "@selvedge/contract/sandbox";
import { Archive, FORMAT_VERSION, serverUrl } from "@selvedge/openapi-index";
import { compile } from "@selvedge/openapi-index/compile";
import { parseDocument } from "@selvedge/openapi-index/parse";
import { z } from "zod";
import { replaceFile, setStatus, specUrl } from "./files.ts";
import { bundleDocument, readSource, reasonOf } from "./sources.ts";

/** Kept beside each archive: what it was compiled from. */
const stampSchema = z.object({
  version: z.literal(FORMAT_VERSION),
  /** A hash of the settings that go into the archive. */
  settings: z.string(),
  /** A hash of the document. Absent if it spans several files, which are then read every time. */
  content: z.string().optional(),
  etag: z.string().optional(),
  /** A hash of the archive. */
  digest: z.string(),
});

const MAX_NAMED_REFS = 3;
/** A download that takes longer goes on, and calls to its API are meanwhile told so. */
const PATIENCE_SECONDS = 10;

export interface SpecJob {
  name: string;
  api: ApiConfig;
  /** What a path in `api` is relative to. */
  home: string;
  /** The MCP Worker's `SPECS`. */
  folder: string;
}

/**
 * Brings an API's archive and its status up to date. After a failure the last good copy serves, or
 * else the API is disabled. Gives what the owner should be told, and whether it failed.
 */
export async function refreshSpec(job: SpecJob): Promise<{ failed: boolean; warnings: string[] }> {
  const { name, api, home, folder } = job;
  const [url, file] = [specUrl(api, home), join(folder, specFile(name))];
  const isRemote = url.protocol !== "file:";
  // A query may hold a key.
  const label = `apis.${name}.spec: ${isRemote ? url.origin + url.pathname : api.spec}`;
  const warnings: string[] = [];
  const warn = (text: string) => void warnings.push(`${label}: ${text}`);

  const settings = hash("sha256", JSON.stringify([url, api.preset, api.base_url === undefined]));
  const stamp = await readStamp(`${file}.json`);
  const cached = stamp?.settings === settings && existsSync(file) ? stamp : undefined;
  const publish = (version: string) =>
    setStatus(file, { version, source: hash("sha256", api.spec ?? "") });
  const fallBack = (error: string) =>
    cached ? publish(cached.digest) : setStatus(file, { error });
  if (cached && isRemote) await publish(cached.digest);
  let excuse: Promise<void> | undefined;
  // Ticks are counted, so that the time spent compiling another document is not held against this one.
  let ticks = 0;
  const timer = setInterval(() => {
    if (isRemote && ++ticks === PATIENCE_SECONDS)
      excuse = fallBack("its server has not sent it yet");
  }, 1000);
  try {
    const source = await readSource(url, cached?.etag).finally(() => {
      clearInterval(timer);
      return excuse;
    });
    const content = source ? hash("sha256", source.text) : cached?.content;
    let version = cached?.digest ?? "";
    if (source && content !== cached?.content) {
      const { archive, selfContained } = await compileSource(source.text, api, url, warn);
      version = hash("sha256", archive);
      // The stamp goes first and comes back last, so a crash between leaves nothing that is believed.
      await rm(`${file}.json`, { force: true });
      await replaceFile(file, gzipSync(archive, { level: 1 }));
      const origin = selfContained ? { content, etag: source.etag } : {};
      await replaceFile(
        `${file}.json`,
        JSON.stringify({ version: FORMAT_VERSION, settings, digest: version, ...origin }),
      );
    }
    await publish(version);
    return { failed: false, warnings };
  } catch (error) {
    // The cause can quote the owner's files, so it is for the log and not for agents.
    await fallBack(
      "it is missing or faulty, so the API is disabled. The server's log has the cause",
    );
    warn(`${reasonOf(error)}; ${cached ? "using the last good copy" : "the API is disabled"}`);
    return { failed: true, warnings };
  }
}

async function compileSource(text: string, api: ApiConfig, url: URL, warn: (text: string) => void) {
  let document = parseDocument(text);
  if (api.preset) document = completeCloudflareDocument(document);
  let compiled = compile(document);

  const selfContained = compiled.unresolved.every((ref) => ref.startsWith("#"));
  if (!selfContained) {
    document = await bundleDocument(url, document).catch((error) => {
      warn(`${reasonOf(error)}; so none of its other files were drawn in`);
      return document;
    });
    compiled = compile(document);
  }

  const server = serverUrl(new Archive(compiled.archive).root) ?? "/";
  if (!api.base_url && !/^https?:\/\/[^{]+$/i.test(server)) {
    if (url.protocol === "file:" || server.includes("{")) {
      throw new Error("it names no absolute server URL, so base_url must be set");
    }
    compiled = compile(document, { serverUrl: new URL(server, url).href });
  }

  const { archive, unresolved } = compiled;
  if (unresolved.length > 0) {
    const examples = unresolved.slice(0, MAX_NAMED_REFS).join(", ");
    warn(`${unresolved.length} $ref targets are missing, such as ${examples}`);
  }
  return { archive, selfContained };
}

async function readStamp(file: string) {
  return readFile(file, "utf8")
    .then((text) => stampSchema.parse(JSON.parse(text)))
    .catch(() => undefined);
}
