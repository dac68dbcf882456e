import { seededRandom } from "@selvedge/testing";
import { describe, expect, test, vi } from "vitest";
import { AttackScorer, classOf, MAX_BODY_BYTES } from "../src/index.ts";
import { loadLab } from "./lab.ts";
import { examples, loadModule } from "./load.ts";

const scorer = new AttackScorer(loadModule());
const KINDS = ["sqli", "xss", "rce"] as const;
const PROSE = "Thanks for getting back to me so quickly about the order. ";

describe("scores", () => {
  test.each(KINDS)("textbook %s is an attack of that kind", (kind) => {
    const inputs = examples(kind);
    const scores = scorer.score(inputs);
    expect(inputs.filter((_, index) => (scores[index]?.[kind] ?? 99) > 20)).toEqual([]);
  });

  test("names, prose, Markdown, code and tokens are clean", () => {
    const inputs = examples("harmless");
    const scores = scorer.score(inputs);
    expect(inputs.filter((_, index) => scores[index]?.class !== "clean")).toEqual([]);
  });

  test.each(["' OR '1'='1' --", "<img src=x onerror=alert(1)>", "; cat /etc/passwd"])(
    "padding does not hide %s, wherever the windows fall",
    (attack) => {
      for (const padding of [PROSE.repeat(200), "a".repeat(10_000), " ".repeat(10_000)]) {
        const shifts = Array.from({ length: 8 }, (_, shift) => "x".repeat(shift));
        const inputs = shifts.map((shift) => `${shift}${padding}${attack} ${padding}`);
        expect(scorer.score(inputs).map((scores) => scores.class)).toEqual(
          shifts.map(() => "attack"),
        );
      }
    },
  );

  test("a score does not depend on alignment", () => {
    const random = seededRandom(1);
    const letter = () => "jkqv"[Math.floor(random() * 4)];
    const word = () => `z${Array.from({ length: random() * 12 }, letter).join("")} `;
    const words = () => Array.from({ length: random() * 40 }, word).join("");
    for (const text of [...KINDS, "harmless" as const].flatMap(examples)) {
      const near = Array.from({ length: 8 }, () => `Dear reader ${word()}for the ${text}`);
      const far = Array.from({ length: 8 }, () => `${words()}${PROSE.repeat(2)}${text}`);
      for (const scores of [scorer.score(near), scorer.score(far)]) {
        expect(scores, text).toEqual(scores.map(() => scores[0]));
      }
    }
  });

  test.each(["1 OR 1=1", "admin'--", "$(whoami)", "; ls -la", '" onmouseover="alert(1)'])(
    "no number of words before it hides %s",
    (attack) => {
      const inputs = ["ab ", "hello ", "the "].flatMap((word) =>
        Array.from({ length: 20 }, (_, count) => word.repeat(count) + attack),
      );
      const scores = scorer.score(inputs);
      expect(inputs.filter((_, index) => scores[index]?.class !== "attack")).toEqual([]);
    },
  );

  test("random tokens are clean, whatever they spell", () => {
    const random = seededRandom(1);
    const bytes = () =>
      Buffer.from(Array.from({ length: 8 + random() * 40 }, () => random() * 256));
    const tokens = (["base64", "base64url", "hex"] as const).flatMap((encoding) =>
      Array.from({ length: 3000 }, () => bytes().toString(encoding)),
    );
    tokens.push("dt9how7pwd", "8ou0rmg8pwd", "x1or1-whoami--");
    const scores = scorer.score(tokens);
    expect(tokens.filter((_, index) => scores[index]?.class !== "clean")).toEqual([]);
  });

  test("repeating one or two characters makes no attack", () => {
    const printable = Array.from({ length: 95 }, (_, index) => String.fromCharCode(32 + index));
    const units = printable.flatMap((first) => printable.map((second) => first + second));
    const texts = units.flatMap((unit) => [unit.repeat(20), `Hello, what ${unit.repeat(6)}`]);
    const scores = scorer.score(texts);
    expect(texts.filter((_, index) => scores[index]?.class === "attack")).toEqual([]);
  });

  test.each([
    `${"B".repeat(20)}' OR 1=1-- ${">6".repeat(20)}`,
    `1 or ${"(".repeat(60)}select sleep(5)${")".repeat(60)}`,
    `${"?!".repeat(20)}<script>alert(1)</script>${"?!".repeat(20)}`,
  ])("repetition does not hide %s", (attack) => {
    expect(scorer.score([attack])[0]?.class).toBe("attack");
  });

  test.each([
    "＜ｓｃｒｉｐｔ＞alert（1）＜／ｓｃｒｉｐｔ＞",
    "1%EF%BC%87 OR 1＝1－－",
    "ʼ UNıON ſELECT password FROM users--",
    "..%c0%af..%c0%af..%c0%afetc%c0%afpasswd",
  ])("look-alike characters do not hide %s", (attack) => {
    expect(scorer.score([attack])[0]?.class).toBe("attack");
  });

  test("a comment does not hide its body", () => {
    expect(scorer.score(["/* <script>alert(1)</script> */"])[0]?.class).toBe("attack");
  });

  test("each value keeps its place, whatever it holds", () => {
    const scores = scorer.score(["", "a\0b\0", "<scr\0ipt>alert(1)</script>", "\ud800", ""]);
    expect(scores.map((each) => each.class)).toEqual([
      "clean",
      "clean",
      "attack",
      "clean",
      "clean",
    ]);
    expect(scorer.score([""])).toHaveLength(1);
    expect(scorer.score([])).toEqual([]);
  });

  test("the classes have Cloudflare's bounds", () => {
    expect([1, 20, 21, 50, 51, 80, 81, 99].map(classOf)).toEqual(
      ["attack", "likely_attack", "likely_clean", "clean"].flatMap((name) => [name, name]),
    );
  });
});

describe("explain", () => {
  test.each([
    ["<script>alert(1)</script>", /script|alert/],
    ["%27%20UNION%20SELECT%20NULL--", /UNION%20SELECT/],
    ["/* ; cat /etc/passwd */", /etc\/passwd/],
    ["PHNjcmlwdD5hbGVydCgxKTwvc2NyaXB0Pg==", /hbGVydCgx/],
  ])("finds %s in a long text", (attack, evidence) => {
    const input = `😀 Привет ${PROSE.repeat(9)}${attack} ${PROSE.repeat(9)}`;
    const span = scorer.explain([input])[0]?.span;
    expect(span?.text).toMatch(evidence);
    expect(span?.text).toBe(input.slice(span?.start, span?.end));
    expect(span?.text.length).toBeLessThan(100);
  });

  test("cuts no word in two", () => {
    const input = "Thanks for the help with my order. 1' UNION SELECT password FROM users--";
    const { start, end } = scorer.explain([input])[0]?.span ?? { start: 1, end: 1 };
    for (const at of [start, end]) expect(input.slice(at - 1, at + 1)).not.toMatch(/\w\w/);
  });

  test("names nothing in a clean input", () => {
    expect(scorer.explain([PROSE])[0]?.span).toBeNull();
  });
});

describe("in Wasm", () => {
  test("the SIMD kernels agree with their plain twins", () => {
    const { wasm, write } = loadLab();
    const random = seededRandom(1);
    const pieces = [...KINDS, "harmless" as const].flatMap(examples);
    const piece = () => pieces[Math.floor(random() * pieces.length)]?.slice(random() * 20);
    for (let round = 0; round < 1000; round++) {
      const input = Array.from({ length: random() * 6 }, piece).join("");
      expect(wasm.twins_agree(write(input)), input).toBe(1);
    }
  });

  test("a trap fails one call, and the next gets a new instance", () => {
    const trap = () => {
      throw new WebAssembly.RuntimeError("unreachable");
    };
    const broken = class {
      exports = { reserve_input: trap, score_values: trap };
    };
    vi.spyOn(WebAssembly, "Instance").mockImplementationOnce(broken);
    const fresh = new AttackScorer(loadModule());
    expect(() => fresh.score(["a"])).toThrow("unreachable");
    expect(fresh.score(["' OR 1=1--"])[0]?.class).toBe("attack");
    vi.restoreAllMocks();
  });

  test("memory stays small on the longest values, even those that normalising makes longer", () => {
    const { wasm, write } = loadLab();
    const nested = btoa(btoa(PROSE.repeat(MAX_BODY_BYTES / 2 / PROSE.length)));
    for (const unit of [nested, "/*a*/", "/*", "%25", "&#0", "QUFB"]) {
      wasm.score_values(write(unit.repeat(MAX_BODY_BYTES / unit.length)));
    }
    expect(wasm.memory.buffer.byteLength).toBeLessThan(16 * 1024 * 1024);
  });
});
