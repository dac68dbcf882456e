// Not `crypto.subtle`: a page on plain HTTP has none, and it is slow on many small inputs.
import { sha256 } from "@noble/hashes/sha2.js";

/** Takes a solved puzzle by POST. A GET says whether the browser kept its clearance. */
export const CHALLENGE_PATH = "/_edge/challenge";

/** A puzzle starts with its level, and each level doubles the work: 65,536 hashes at level 1. */
const BITS_BELOW_LEVEL_ONE = 15;

/**
 * Gives the test of an answer: SHA-256 of the puzzle's own SHA-256 and the answer, in four bytes,
 * must start with enough zero bits.
 *
 * @example
 * const isAnswer = answerTest(puzzle);
 * let answer = 0;
 * while (!isAnswer(answer)) answer++;
 */
export function answerTest(puzzle: string): (answer: number) => boolean {
  const bits = BITS_BELOW_LEVEL_ONE + Number.parseInt(puzzle, 10);
  const input = new Uint8Array(36);
  input.set(sha256(new TextEncoder().encode(puzzle)));
  const view = new DataView(input.buffer);
  return (answer) => {
    view.setUint32(32, answer);
    const [a = 0, b = 0, c = 0] = sha256(input);
    return Math.clz32((a << 24) | (b << 16) | (c << 8) | 0xff) >= bits;
  };
}
