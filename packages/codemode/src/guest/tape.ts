import type { Tape } from "../sandbox/protocol.ts";

/** Draws from each source. Past it, a script that goes on gets new values. */
const MAX_DRAWS = 1000;

/**
 * Makes the clock and the random numbers give what is on `tape`, and then record onto it. A script
 * that goes on after a pause so builds the very request that was approved.
 */
export function playTape(tape: Tape): void {
  function taped<Args extends unknown[], T extends string | number>(
    source: string,
    draw: (...args: Args) => T,
  ) {
    const values = tape[source] ?? [];
    tape[source] = values;
    let at = 0;
    return (...args: Args): T => {
      if (at === MAX_DRAWS) return draw(...args);
      if (at === values.length) values.push(draw(...args));
      return values[at++] as T;
    };
  }

  const fill = crypto.getRandomValues.bind(crypto);
  const randomHex = taped("bytes", (length: number) => fill(new Uint8Array(length)).toHex());
  const now = taped("time", Date.now);
  Math.random = taped("number", Math.random);
  Object.assign(crypto, {
    randomUUID: taped("uuid", crypto.randomUUID.bind(crypto)),
    getRandomValues(array: ArrayBufferView) {
      const bytes = fill(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
      bytes.setFromHex(randomHex(bytes.length));
      return array;
    },
  });
  Date.now = now;
  Object.assign(globalThis, {
    Date: new Proxy(Date, {
      construct: (target, args, kind) =>
        Reflect.construct(target, args.length ? args : [now()], kind),
    }),
  });
}
