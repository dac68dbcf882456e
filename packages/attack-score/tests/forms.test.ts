import { afterEach, expect, test, vi } from "vitest";
import { FORM_PATIENCE_MS, MAX_HELD_BYTES } from "../src/form-start.ts";
import { AttackScorer, MAX_BODY_BYTES, MAX_FORM_BYTES } from "../src/index.ts";
import { loadModule } from "./load.ts";

const scorer = new AttackScorer(loadModule());
const FIELD = "--b\r\nContent-Disposition: form-data; name=text\r\n\r\n";
const FILE = "--b\r\nContent-Disposition: form-data; name=file; filename=a.txt\r\n\r\n";
const ATTACK = `\r\n${FIELD}<script>alert(1)</script>\r\n--b--`;
const CAUGHT = { class: "attack", source: "multipart:text", truncated: false };
const CUT_SHORT = { class: "clean", truncated: true };

afterEach(() => vi.useRealTimers());

/** Sends each piece as a chunk, when it is ready and asked for. */
async function score(pieces: (string | Promise<string>)[], headers = {}) {
  async function* chunks() {
    for (const piece of pieces) yield Buffer.from(await piece);
  }
  const init = {
    method: "POST",
    body: ReadableStream.from(chunks()),
    duplex: "half",
    headers: { "content-type": "multipart/form-data; boundary=b", ...headers },
  };
  return scorer.scoreRequest(new Request("https://example.com/", init));
}

const large = FILE.padEnd(2 * MAX_BODY_BYTES);
const never = new Promise<string>(() => {});

test("a field that follows a file is scored, up to the limit on forms", async () => {
  const formOf = (length: number) => [FILE.padEnd(length - ATTACK.length), ATTACK];
  expect(await score(formOf(MAX_FORM_BYTES))).toMatchObject(CAUGHT);
  expect(await score(formOf(MAX_FORM_BYTES + 1))).toMatchObject({ truncated: true });
  expect(await score(formOf(MAX_FORM_BYTES + ATTACK.length))).toMatchObject(CUT_SHORT);
});

test("fields and the headers of parts count towards the limit on text", async () => {
  const formOf = (length: number) => [FIELD.padEnd(length - ATTACK.length), ATTACK];
  expect(await score(formOf(MAX_BODY_BYTES))).toMatchObject(CAUGHT);
  expect(await score(formOf(MAX_BODY_BYTES + 2 * ATTACK.length))).toMatchObject(CUT_SHORT);
  for (const parts of [`${FILE}\r\n`.repeat(3000), "--b\n\n".repeat(MAX_BODY_BYTES)]) {
    expect(await score([parts, ATTACK])).toMatchObject(CUT_SHORT);
  }
});

test("a form that is declared too large is not waited for", async () => {
  const headers = { "content-length": MAX_FORM_BYTES + 1 };
  expect(await score([large, never], headers)).toMatchObject(CUT_SHORT);
});

test("slow forms hold a bounded amount of memory, for a bounded time", async () => {
  vi.useFakeTimers();
  const count = MAX_HELD_BYTES / MAX_FORM_BYTES;
  const slow = Array.from({ length: count }, () => score([large, never]));
  await vi.waitUntil(() => vi.getTimerCount() === count);
  expect(await score([large, ATTACK])).toMatchObject(CUT_SHORT);
  expect(await score([FILE, ATTACK])).toMatchObject(CAUGHT);

  await vi.advanceTimersByTimeAsync(FORM_PATIENCE_MS);
  expect(await Promise.all(slow)).toMatchObject(slow.map(() => CUT_SHORT));
  expect(await score([large, ATTACK])).toMatchObject(CAUGHT);
});
