/** The members of `Message` in Cap'n Proto's rpc.capnp that begin or end a call. */
const CALL = 2;
const RETURN = 3;
const FINISH = 4;
const BOOTSTRAP = 8;

const WORD = 8;
const END_OF_HEAD = "\r\n\r\n";

/**
 * Follows a connection that carries Workers RPC, to tell whether a call is under way. Such a
 * connection stays open for good, so that alone says nothing.
 */
export class RpcCalls {
  /** The questions that each side has asked and still cares about. */
  readonly #asked = { caller: new Set<number>(), callee: new Set<number>() };
  #hasBegun = false;

  readonly fromCaller = this.#reader(this.#asked.caller, this.#asked.callee);
  readonly fromCallee = this.#reader(this.#asked.callee, this.#asked.caller);

  get isBusy(): boolean {
    return !this.#hasBegun || this.#asked.caller.size + this.#asked.callee.size > 0;
  }

  #reader(own: Set<number>, other: Set<number>): (chunk: Buffer) => void {
    return messageReader((segment) => {
      const message = targetOf(segment, 0);
      const kind = segment.readUInt16LE(message);
      if (![CALL, RETURN, FINISH, BOOTSTRAP].includes(kind)) return;
      // A message has one word of data, then its pointer. Each of these begins with the question.
      const question = segment.readUInt32LE(targetOf(segment, message + WORD));
      if (kind === RETURN) other.delete(question);
      else if (kind === FINISH) own.delete(question);
      else own.add(question);
      this.#hasBegun ||= kind === CALL;
    });
  }
}

function targetOf(segment: Buffer, pointer: number): number {
  return pointer + WORD * (1 + (segment.readInt32LE(pointer) >> 2));
}

/** Passes over the HTTP head that opens the tunnel, then gives the start of each message. */
function messageReader(onMessage: (segment: Buffer) => void): (chunk: Buffer) => void {
  let isInHead = true;
  let held: Buffer = Buffer.alloc(0);
  let toSkip = 0;
  return (chunk) => {
    const skipped = Math.min(toSkip, chunk.length);
    toSkip -= skipped;
    held = held.length > 0 ? Buffer.concat([held, chunk]) : chunk.subarray(skipped);
    if (isInHead) {
      const end = held.indexOf(END_OF_HEAD);
      if (end < 0) return;
      held = held.subarray(end + END_OF_HEAD.length);
      isInHead = false;
    }
    while (held.length >= WORD) {
      const segments = held.readUInt32LE(0) + 1;
      const table = WORD * Math.ceil((segments + 1) / 2);
      // The structs that matter are the first to be allocated.
      if (held.length < table + WORD * Math.min(held.readUInt32LE(4), 8)) return;
      let length = table;
      for (let at = 1; at <= segments; at++) length += WORD * held.readUInt32LE(4 * at);
      onMessage(held.subarray(table));
      toSkip = Math.max(0, length - held.length);
      held = held.subarray(length);
    }
  };
}
