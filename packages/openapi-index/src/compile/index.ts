import { type OperationRow, packChunks } from "../format.ts";
import { asArray, asObject, asText, firstSentence, isObject, type JsonObject } from "../json.ts";
import { buildSearchIndex } from "../search/build.ts";
import { operationEntry } from "../search/entries.ts";
import { ChunkWriter } from "./chunks.ts";
import { Refs } from "./refs.ts";
import { subtypeFinder } from "./subtypes.ts";
import { upgradeOperation, upgradeRoot } from "./swagger.ts";

/** An archive travels in one RPC message, which holds 32 MiB. */
export const MAX_ARCHIVE_BYTES = 30 * 1024 * 1024;

const METHODS = ["get", "put", "post", "delete", "options", "head", "patch", "trace"];
const BULKY_FIELDS = ["parameters", "requestBody", "responses"];
const MAX_SUMMARY_LENGTH = 140;

export interface Compiled {
  archive: Uint8Array<ArrayBuffer>;
  /** `$ref`s that could not be followed. They stay in the document as they were written. */
  unresolved: string[];
}

/**
 * Compiles an OpenAPI 3.0, 3.1 or Swagger 2 document, which it leaves unchanged.
 * `serverUrl` replaces the servers that it lists.
 */
export function compile(document: unknown, options: { serverUrl?: string } = {}): Compiled {
  if (!isObject(document) || !/^[23](\.|$)/.test(String(document.openapi ?? document.swagger))) {
    throw new Error('Not an OpenAPI document: it needs "openapi: 3.x" or "swagger: 2.0"');
  }
  const refs = new Refs(document);
  const writer = new ChunkWriter(refs, subtypeFinder(document, refs));
  const operations = listOperations(document, refs);

  const rows = operations.map(({ method, path, definition }): OperationRow => {
    for (const field of BULKY_FIELDS) if (definition[field]) writer.setApart(definition[field]);
    const [summary, chunk] = [asText(definition.summary), writer.setApart(definition)];
    const scope = asText(definition["x-scope"]) || asArray(definition["x-scopes"]).join(" ");
    return scope ? [method, path, summary, chunk, scope] : [method, path, summary, chunk];
  });

  const { paths: _paths, ...root } = document.swagger ? upgradeRoot(document) : document;
  if (options.serverUrl) root.servers = [{ url: options.serverUrl }];
  const groups = Object.values(asObject(root.components)).filter(isObject);
  for (const value of [...Object.values(root), ...groups, ...groups.flatMap(Object.values)]) {
    if (typeof value === "object" && value !== null) writer.setApart(value);
  }

  const search = buildSearchIndex(
    operations.map((operation) => operationEntry(operation, (value) => refs.follow(value))),
  );
  const archive = packChunks(writer.finish({ root, operations: rows, search }));
  if (archive.length > MAX_ARCHIVE_BYTES) {
    throw new Error(`The document compiles to ${archive.length} bytes; the limit is 30 MiB`);
  }
  return { archive, unresolved: [...refs.unresolved] };
}

function listOperations(document: JsonObject, refs: Refs) {
  return Object.entries(asObject(document.paths)).flatMap(([path, value]) => {
    if (path.startsWith("x-")) return [];
    const item = asObject(refs.follow(value));
    return Object.keys(item)
      .filter((key) => METHODS.includes(key.toLowerCase()) && isObject(item[key]))
      .map((key) => {
        const merged = withPathItem(asObject(refs.follow(item[key])), item, refs);
        const definition = document.swagger ? upgradeOperation(merged, document, refs) : merged;
        return { method: key.toUpperCase(), path, definition };
      });
  });
}

/** An operation with what it inherits from its path item, and with a summary in any case. */
function withPathItem(operation: JsonObject, item: JsonObject, refs: Refs): JsonObject {
  const parameters = new Map<unknown, JsonObject>();
  for (const declared of [...asArray(item.parameters), ...asArray(operation.parameters)]) {
    const parameter = asObject(refs.follow(declared));
    parameters.set(parameter.$ref ?? `${parameter.in} ${parameter.name}`, parameter);
  }
  const summary =
    asText(operation.summary) ||
    firstSentence(operation.description ?? item.summary, MAX_SUMMARY_LENGTH) ||
    asText(operation.operationId);
  return {
    ...(item.servers !== undefined && { servers: item.servers }),
    ...operation,
    summary,
    ...(parameters.size > 0 && { parameters: [...parameters.values()] }),
  };
}
