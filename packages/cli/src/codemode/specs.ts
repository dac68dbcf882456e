import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { CLOUDFLARE_SPEC_URL, completeCloudflareDocument } from "@selvedge/codemode/cloudflare";
import { type ApiConfig, OWN_API } from "@selvedge/config";
import { specFile } from "@selvedge/contract/sandbox";
import { Archive, asObject, FORMAT_VERSION, serverUrl } from "@selvedge/openapi-index";
import { compile } from "@selvedge/openapi-index/compile";
import { parseDocument } from "@selvedge/openapi-index/parse";
import { z } from "zod";
import { UsageError } from "../errors.ts";
import type { Project } from "../project.ts";
import { bundleDocument, readSource } from "./sources.ts";

/** Kept beside each archive: what it was compiled from. */
const stampSchema = z.object({
  version: z.literal(FORMAT_VERSION),
  /** A hash of the settings that go into the archive. */
  settings: z.string(),
  /** A hash of the document. Absent if it spans several files, which are then read every time. */
  content: z.string().optional(),
  etag: z.string().optional(),
});

const MAX_NAMED_REFS = 3;

/** Compiles the configured API documents into `folder`, the MCP Worker's `SPECS` binding. */
export async function prepareSpecs(
  project: Project,
  folder: string,
  warn: (message: string) => void = console.warn,
): Promise<void> {
  const { apis, default_api } = project.config;
  const names = [OWN_API, ...Object.keys(apis)];
  if (!names.includes(default_api)) {
    throw new UsageError(`default_api: "${default_api}" is not one of ${names.join(", ")}`);
  }
  const tasks = Object.entries(apis).map(async ([name, api]) => {
    const spec = api.spec ?? CLOUDFLARE_SPEC_URL;
    const isRemote = /^https?:\/\//i.test(spec);
    // A query may hold a key.
    const label = `apis.${name}.spec: ${isRemote ? spec.split("?")[0] : spec}`;
    try {
      const url = isRemote ? new URL(spec) : pathToFileURL(resolve(project.folder, spec));
      await prepareSpec(api, url, join(folder, specFile(name)), (text) =>
        warn(`${label}: ${text}`),
      );
    } catch (error) {
      throw new UsageError(`${label}: ${reasonOf(error)}`);
    }
  });
  await Promise.all(tasks);
}

async function prepareSpec(api: ApiConfig, url: URL, file: string, warn: (text: string) => void) {
  const stampFile = `${file}.json`;
  const settings = hash("sha256", JSON.stringify([url, api.preset, api.base_url === undefined]));
  const stamp = await readStamp(stampFile);
  const cached = stamp?.settings === settings && existsSync(file) ? stamp : undefined;

  const source = await readSource(url, cached).catch((error) => {
    if (!cached || url.protocol === "file:") throw error;
    warn(`${reasonOf(error)}; using the copy from an earlier start`);
  });
  if (!source) return;
  const content = hash("sha256", source.text);
  if (content === cached?.content) return;

  const { archive, selfContained } = await compileSource(source.text, api, url, warn);
  // The stamp goes first and comes back last, so a crash between leaves nothing that is believed.
  await rm(stampFile, { force: true });
  await writeFile(file, gzipSync(archive, { level: 1 }));
  const origin = selfContained ? { content, etag: source.etag } : {};
  await writeFile(stampFile, JSON.stringify({ version: FORMAT_VERSION, settings, ...origin }));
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

/** Node's fetch keeps the useful part in `cause`. */
function reasonOf(error: unknown): string {
  const { message, cause } = error as Error;
  return String(asObject(cause).message || message);
}
