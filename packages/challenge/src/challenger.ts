import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, randomBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { answerTest } from "./work.ts";

/** What a client has shown by solving one puzzle. */
export interface Clearance {
  readonly level: number;
  /** In seconds since 1970. */
  readonly expires: number;
  /** The same however often the answer is sent, so that one piece of work counts once. */
  readonly id: string;
}

type Purpose = "puzzle" | "clearance";

const TICKET = /^(\d)\.(\d{1,12})\.([\da-f]{16})\.[\da-f]{64}$/;

/**
 * Sets one client's puzzles, and signs and checks its clearances. It keeps no state, so any gateway
 * with the secret accepts what another issued. `client` is all that a ticket is bound to.
 *
 * @example
 * const challenger = new Challenger(secret, [host, address, userAgent], Date.now());
 * const puzzle = challenger.puzzle(1, 1800);
 * const cookie = challenger.redeem(puzzle, answer);
 * challenger.clearance(cookie); // { level: 1, … }
 */
export class Challenger {
  readonly #key: Uint8Array;
  readonly #client: readonly string[];
  readonly #now: number;

  constructor(secret: string, client: readonly string[], nowMs: number) {
    this.#key = utf8ToBytes(secret);
    this.#client = client;
    this.#now = Math.floor(nowMs / 1000);
  }

  /** The clearance that it earns ends `seconds` from now, however late it is solved. */
  puzzle(level: number, seconds: number): string {
    const id = bytesToHex(randomBytes(8));
    return this.#sign("puzzle", { level, expires: this.#now + seconds, id });
  }

  /** The signed clearance for a right answer to one of this client's puzzles. */
  redeem(puzzle: string, answer: number): string | undefined {
    const earned = this.#open("puzzle", puzzle);
    return earned && answerTest(puzzle)(answer) ? this.#sign("clearance", earned) : undefined;
  }

  clearance(ticket: string): Clearance | undefined {
    return this.#open("clearance", ticket);
  }

  #sign(purpose: Purpose, { level, expires, id }: Clearance): string {
    const claims = `${level}.${expires}.${id}`;
    const message = utf8ToBytes(JSON.stringify([purpose, claims, this.#client]));
    return `${claims}.${bytesToHex(hmac(sha256, this.#key, message))}`;
  }

  #open(purpose: Purpose, ticket: string): Clearance | undefined {
    const [, level, expires, id] = TICKET.exec(ticket) ?? [];
    if (!id || Number(expires) <= this.#now) return undefined;
    const claims = { level: Number(level), expires: Number(expires), id };
    return isSame(this.#sign(purpose, claims), ticket) ? claims : undefined;
  }
}

/** Takes as long wherever the texts differ. */
function isSame(expected: string, given: string): boolean {
  let difference = expected.length ^ given.length;
  for (let at = 0; at < expected.length; at++)
    difference |= expected.charCodeAt(at) ^ given.charCodeAt(at);
  return difference === 0;
}
