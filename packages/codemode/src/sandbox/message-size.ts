import { MAX_BODY_BYTES, MAX_MESSAGE_DEPTH, MAX_MESSAGE_VALUES } from "../limits.ts";

/** Room for a body at its limit, and for the rest of the request around it. */
const MAX_MESSAGE_BYTES = 2 * MAX_BODY_BYTES;

/**
 * Refuses a message that the host could not afford to encode. RPC keeps shared references and
 * sparse arrays, so a few bytes on the wire can stand for terabytes of JSON.
 */
export function checkMessageSize(message: unknown): void {
  let values = 0;
  let bytes = 0;

  function visit(value: unknown, depth: number): void {
    if (typeof value === "function") throw new Error("A request cannot hold a function");
    if (typeof value === "string") bytes += value.length;
    else if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) bytes += value.byteLength;
    else if (typeof value === "object" && value !== null) visitMembers(value, depth + 1);
    if (bytes > MAX_MESSAGE_BYTES) throw new Error(`The request is over ${MAX_BODY_BYTES} bytes`);
  }

  function visitMembers(container: object, depth: number): void {
    if (depth > MAX_MESSAGE_DEPTH) {
      throw new Error(`The request contains itself, or nests over ${MAX_MESSAGE_DEPTH} levels`);
    }
    const entries = Object.entries(container);
    values += Math.max(entries.length, Array.isArray(container) ? container.length : 0);
    if (values > MAX_MESSAGE_VALUES) {
      throw new Error(`The request has over ${MAX_MESSAGE_VALUES} values`);
    }
    for (const [key, member] of entries) {
      bytes += key.length;
      visit(member, depth);
    }
  }

  visit(message, 0);
}
