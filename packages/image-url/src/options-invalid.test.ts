import { seededRandom } from "@selvedge/testing";
import { describe, expect, it } from "vitest";
import { canonicalKey } from "./canonical.ts";
import { ImageError } from "./errors.ts";
import { MAX_OPTION_DEPTH, MAX_OPTIONS_LENGTH, MAX_OVERLAYS } from "./limits.ts";
import { negotiate } from "./negotiate.ts";
import { parseOptions } from "./options.ts";
import { splitImageUrl } from "./url.ts";

describe("bad options", () => {
  it.each([
    ["", "At least one option"],
    ["width", "'width' is not of the form key=value"],
    ["w=abc", "width must be a number from 1 to 1000000, or one of auto, not 'abc'"],
    ["w=0", "width must be"],
    ["h=-1", "height must be"],
    ["h=1e3", "height must be"],
    ["h=(1,2)", "not a group"],
    ["q=101", "quality must be a number from 1 to 100"],
    ["fit=fill", "fit must be one of scale-down, contain"],
    ["format=bmp", "format must be"],
    ["rotate=45", "rotate must be"],
    ["gravity=2x0", "gravity must be"],
    ["blur=251", "blur must be"],
    ["background=constructor", "background must be a CSS colour"],
    ["background=rgb(1,2)", "background must be a CSS colour"],
    ["trim=1;2;3", "trim must be"],
    ["trim.width=0", "trim.width must be above 0"],
    ["trim.border.tolerance=256", "trim.border.tolerance must be"],
    ["w=(mode=auto,bp=())", "width.breakpoints is an empty list"],
    ["fit=(mode=cover", "Unbalanced parentheses"],
    ["fit=(mode=cover)x", "Unexpected text after the group"],
    ["draw=logo.png", "draw must be a list"],
    ["draw=((top=1))", "needs a url"],
    ["draw=((url=a,left=1,right=1))", "both left and right"],
    ["w=%ff", "not UTF-8"],
  ])("refuses %j", (options, message) => {
    expect(() => parseOptions(options)).toThrow(
      expect.objectContaining({
        code: 9401,
        status: 400,
        message: expect.stringContaining(message),
      }),
    );
  });

  it.each([
    ["length", MAX_OPTIONS_LENGTH, (count: number) => "x=".padEnd(count, "y")],
    [
      "parentheses",
      MAX_OPTION_DEPTH,
      (count: number) => `x=${"(".repeat(count)}${")".repeat(count)}`,
    ],
    ["dots", MAX_OPTION_DEPTH, (count: number) => `x${".x".repeat(count)}=1`],
    ["overlays", MAX_OVERLAYS, (count: number) => `draw=(${"(url=a),".repeat(count)})`],
  ])("limits %s", (_, limit, make) => {
    expect(() => parseOptions(make(limit))).not.toThrow();
    expect(() => parseOptions(make(limit + 1))).toThrow(new RegExp(`\\b${limit}\\b`));
  });
});

const KEYS =
  `w h g f q scq dpr fit mode upscale trim top left right width border color tolerance keep x y
  draw url text opacity repeat sharpen sigma amount blur rotate flip background bp __proto__`.split(
    /\s+/,
  );
const VALUES =
  `0 1 0.5 -1 90 50p 1e9 99999999999 auto cover pad border area true h red %23abc rgb(1,2,3)
  hsl(1e,2,3) 1;2;3;4 0.2x1 webp high gaussian %2Fa.png %25 %0D%0A %E2%98%83 é " \\`.split(/\s+/);
const NOISE = [..."(),=.;%/ ", "%28", "//", "http:", "@", "\\", "?", ".."];

it("answers random URLs with a finite transform or a printable refusal, and stays on the site", () => {
  const random = seededRandom(1);
  const pick = (items: string[]) => items[Math.floor(random() * items.length)] ?? "";
  const some = (make: () => string, glue: string) =>
    Array.from({ length: 1 + random() * 3 }, make).join(glue);
  const value = (): string =>
    random() < 0.75 ? pick(VALUES) : `(${some(random() < 0.7 ? pair : value, ",")})`;
  const pair = (): string => `${pick(KEYS)}${random() < 0.2 ? `.${pick(KEYS)}` : ""}=${value()}`;
  let accepted = 0;
  for (let round = 0; round < Number(process.env.FUZZ_ROUNDS ?? 10_000); round++) {
    const options = some(pair, ",").replace(/./g, (char) => (random() < 0.01 ? pick(NOISE) : char));
    const path = `/_edge/image/${options}/${some(() => pick([...NOISE, "other.test"]), "")}`;
    try {
      const parts = splitImageUrl(new URL(`https://site.test${path}`));
      if (!parts) continue;
      if (!path.includes("http:")) expect(parts.source.origin, path).toBe("https://site.test");
      const { transform } = negotiate(parseOptions(parts.options), new Headers());
      expect(canonicalKey(transform), path).not.toMatch(/NaN|Infinity|object|[^ -~]|[/?#]/);
      accepted++;
    } catch (error) {
      if (!(error instanceof ImageError)) throw error;
      expect(error.message, path).toMatch(/^[ -~]{1,300}$/);
    }
  }
  expect(accepted).toBeGreaterThan(1000);
});
