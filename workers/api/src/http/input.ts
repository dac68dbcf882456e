import { z } from "zod";
import { ApiError } from "./errors.ts";
import type { Operation } from "./operation.ts";

export const DEFAULT_MAX_BODY_BYTES = 1024 * 1024;
/** Bounds the recursion of validation and serialisation. */
export const MAX_JSON_DEPTH = 64;

/** Reads a whole body, and refuses it as soon as it passes `maxBytes`. */
export async function readBytes(
  request: Request,
  maxBytes: number,
): Promise<Uint8Array<ArrayBuffer>> {
  const tooLarge = () => new ApiError(413, `The body is over the limit of ${maxBytes} bytes`);
  if (Number(request.headers.get("content-length")) > maxBytes) throw tooLarge();
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
    size += chunk.byteLength;
    if (size > maxBytes) throw tooLarge();
    chunks.push(chunk);
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

export async function readJson(request: Request, maxBytes: number): Promise<unknown> {
  return parseJson(await readBytes(request, maxBytes));
}

export function parseJson(bytes: Uint8Array): unknown {
  let value: unknown;
  try {
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: false }).decode(bytes).trim();
    value = text === "" ? {} : JSON.parse(text);
  } catch (error) {
    throw new ApiError(400, `The body is not valid JSON in UTF-8: ${(error as Error).message}`);
  }
  if (isDeeperThan(MAX_JSON_DEPTH, value)) {
    throw new ApiError(400, `The body is nested over the limit of ${MAX_JSON_DEPTH} levels`);
  }
  return value;
}

function isDeeperThan(depth: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((child) => isDeeperThan(depth - 1, child));
}

/** Whether the request's media type is one that the operation reads itself. */
export function isUpload(request: Request, { upload = {} }: Operation): boolean {
  const type = request.headers.get("content-type")?.toLowerCase() ?? "";
  return Object.keys(upload).some((accepted) => type.startsWith(accepted.replace(/\*.*/, "")));
}

/** The JSON Schema of each field of an object schema. */
export function fieldsOf(schema: z.ZodType | undefined) {
  const { properties = {}, required = [] } = schema
    ? z.toJSONSchema(schema, { io: "input", unrepresentable: "any" })
    : {};
  return Object.entries(properties).map(([name, field]) => ({
    name,
    required: required.includes(name),
    schema: typeof field === "object" ? field : {},
  }));
}

const listKeys = new WeakMap<z.ZodType, Set<string>>();

/** A key that the schema declares as an array is always one. Any other is one only if repeated. */
export function readQuery(url: URL, schema: z.ZodType): Record<string, string | string[]> {
  const lists =
    listKeys.get(schema) ??
    new Set(fieldsOf(schema).flatMap((field) => (field.schema.type === "array" ? field.name : [])));
  listKeys.set(schema, lists);
  return Object.fromEntries(
    Map.groupBy(url.searchParams, ([key]) => key)
      .entries()
      .map(([key, pairs]) => {
        const values = pairs.map(([, value]) => value);
        return [key, values.length > 1 || lists.has(key) ? values : values.join()];
      }),
  );
}
