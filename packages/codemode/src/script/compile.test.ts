import { expect, test } from "vitest";
import { MAX_CODE_LENGTH } from "../limits.ts";
import { compileScript } from "./compile.ts";

async function run(code: string, tick = () => {}): Promise<unknown> {
  const script = new Function(compileScript(code).replace("export default", "return"))();
  const value = await script(tick);
  return typeof value === "function" ? value() : value;
}

test.each([
  "async () => 42",
  "async () => { return 42 };",
  "  () => 42 ; // the answer",
  "\uFEFFasync () => {\r\n  return 42;\r\n}\r\n",
  "```js\nasync () => 42\n```",
  "Here it is:\n\n```JavaScript\r\nasync () => 42;\r\n```\nDone.",
  "```\nreturn 42",
  "// first\n```js\n42\n```",
  "```async () => 42```",
  "`async () => 42`",
  "const a = await 40;\nreturn a + 2",
  "const a = 40\na + 2",
  "try { null.a } catch { 42 } finally { 0 }",
  "if (false) 0; else if (true) { 1; 42 }",
  "(async () => 42)()",
  "async function () { return 42 };",
  "async function main() { return 42 }",
  "const main = async () => 42;",
  "async () => helper()\nfunction helper() { return 42 }",
  "function helper() { return 42 }\nconst base = 0;\nfunction main() { return helper() + base }",
  "export default async function () { return 42 }",
  "interface A { n: number }\nasync (): Promise<number> => (({ n: 42 }) as A).n!",
  "const same = (a) => a; same<number>(42)",
  "enum Size { Large = 42 }\nconst size: Size = Size.Large; return size satisfies number",
  "export  default\nasync () => 42",
  "const text = `\n\\`\\`\\`\n`; /*\n```\n*/ 42",
  "let n = 0; outer: for (;;) do { if (++n === 42) break outer } while (true); n",
  "let n = 0; for (const a of [6]) for (let b = 0; b < 7; b++) n += a\nn",
])("%j gives 42", async (code) => {
  expect(await run(code)).toBe(42);
});

test("a lone object literal is a value, not a block", async () => {
  expect(await run("{ a: 1, b: 2 }")).toEqual({ a: 1, b: 2 });
});

test("every turn of a loop ticks", async () => {
  let ticks = 0;
  await run("for (const a of [1, 2]) for (const b in [1, 2, 3]);", () => void ticks++);
  expect(ticks).toBe(8);
});

test.each([
  ["```ts\nasync () => {\n  const a: number = 1;\n  a b\n}\n```", 4, "SyntaxError"],
  ["\n\n`a b`", 3, "SyntaxError"],
  ["\nimport fs from 'fs'", 2, "no modules"],
  ["await import('./guest.js')", 1, "no modules"],
  ["}; escape(); {", 1, "SyntaxError"],
  ["async () => {\n  return 1\n", undefined, "ends too early"],
  [" // nothing", undefined, "no code"],
])("%j is refused at line %s", (code, line, message) => {
  expect(() => compileScript(code)).toThrow(
    expect.objectContaining({ line, message: expect.stringContaining(message) }),
  );
});

test("the length of code is limited", async () => {
  expect(await run("42".padEnd(MAX_CODE_LENGTH))).toBe(42);
  expect(() => compileScript("42".padEnd(MAX_CODE_LENGTH + 1))).toThrow("the limit is");
});
