import { isObject } from "@selvedge/openapi-index";

// RPC carries only plain data, and scripts also use web types and classes of their own.

/** The options of a request, with its web types rewritten. */
export async function plainRequest(options: unknown): Promise<unknown> {
  if (!isObject(options)) return options;
  const request = { ...options };
  const { body, query } = request;
  if (query instanceof URLSearchParams) request.query = query.toString();
  if (body instanceof FormData || body instanceof URLSearchParams || body instanceof Blob) {
    const encoded = new Response(body);
    const type = encoded.headers.get("content-type") || undefined;
    // Only the generated type knows the boundary between the parts.
    request.contentType = body instanceof FormData ? type : (request.contentType ?? type);
    request.body = await encoded.bytes();
  } else if (
    isObject(body) &&
    Object.values(body)
      .flat()
      .some((one) => one instanceof Blob)
  ) {
    request.contentType ??= "multipart/form-data";
  }
  return plainData(request);
}

/** A copy of `root`. What is shared or cyclic stays so, for the host to measure and refuse. */
export async function plainData(root: unknown): Promise<unknown> {
  const copies = new Map<object, object>();
  const reads: Promise<unknown>[] = [];

  function copy(value: unknown): unknown {
    if (typeof value !== "object" || value === null || value instanceof Date) return value;
    if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return value;
    if (value instanceof Promise) throw new Error("The request holds a promise: await it first");
    if (value instanceof Blob) return copyFile(value);
    if ("toJSON" in value && typeof value.toJSON === "function") return copy(value.toJSON());
    return copies.get(value) ?? copyMembers(value);
  }

  function copyFile(blob: Blob): object {
    const file = { filename: blob instanceof File ? blob.name : "blob", contentType: blob.type };
    reads.push(blob.bytes().then((data) => Object.assign(file, { data })));
    return file;
  }

  function copyMembers(value: object): object {
    const source = value instanceof Set ? [...value] : value;
    const target = Array.isArray(source) ? new Array(source.length) : {};
    copies.set(value, target);
    const isKeyed = source instanceof Map || source instanceof Headers;
    for (const [key, member] of isKeyed ? source : Object.entries(source)) {
      // Assigning would take a key named "__proto__" for the prototype.
      Object.defineProperty(target, key, {
        value: copy(member),
        enumerable: true,
        writable: true,
        configurable: true,
      });
    }
    return target;
  }

  const result = copy(root);
  await Promise.all(reads);
  return result;
}
