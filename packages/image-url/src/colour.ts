import names from "color-name";
import type { Colour } from "./types.ts";

const NAMED = new Map<string, Colour>([
  ...Object.entries(names).map(([name, rgb]): [string, Colour] => [name, [...rgb, 255]]),
  ["transparent", [0, 0, 0, 0]],
]);

const DEGREES_PER_UNIT = new Map([
  ["", 1],
  ["deg", 1],
  ["grad", 0.9],
  ["rad", 180 / Math.PI],
  ["turn", 360],
]);

interface Argument {
  amount: number;
  unit: string;
}

const clampUnit = (value: number) => Math.min(Math.max(value, 0), 1);
const toByte = (value: number) => Math.round(clampUnit(value) * 255);

/** A percentage, or a plain number out of `full`, as a share of 1. */
function share({ amount, unit }: Argument, full: number): number {
  if (unit === "%") return amount / 100;
  return unit === "" ? amount / full : Number.NaN;
}

function parseHex(digits: string): Colour {
  const long = digits.length <= 4 ? digits.replace(/./g, "$&$&") : digits;
  const byte = (index: number) => Number.parseInt(long.slice(index * 2, index * 2 + 2) || "ff", 16);
  return [byte(0), byte(1), byte(2), byte(3)];
}

/** Red, green and blue of the fully saturated colour with this hue. */
function pureHue({ amount, unit }: Argument): number[] {
  const sextant = (((amount * (DEGREES_PER_UNIT.get(unit) ?? Number.NaN)) / 60) % 6) + 6;
  return [0, 4, 2].map((shift) => clampUnit(Math.abs(((sextant + shift) % 6) - 3) - 1));
}

function channels(model: string, first: Argument, second: Argument, third: Argument): number[] {
  if (model === "rgb") return [first, second, third].map((argument) => share(argument, 255));
  const [a, b] = [clampUnit(share(second, 100)), clampUnit(share(third, 100))];
  if (model === "hsl") {
    const chroma = a * (1 - Math.abs(2 * b - 1));
    return pureHue(first).map((value) => b + chroma * (value - 0.5));
  }
  return pureHue(first).map((value) => (value * Math.max(1 - a - b, 0) + a) / Math.max(a + b, 1));
}

function parseFunction(model: string, list: string): Colour | undefined {
  const parsed = list
    .trim()
    .split(/[\s,/]+/)
    .map((text): Argument => {
      const [, amount, unit = ""] = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+))(%|[a-z]*)$/.exec(text) ?? [];
      return { amount: Number(amount), unit };
    });
  const [first, second, third, alpha, extra] = parsed;
  if (!first || !second || !third || extra) return undefined;
  const shares = [...channels(model, first, second, third), alpha ? share(alpha, 1) : 1];
  if (shares.some(Number.isNaN)) return undefined;
  const [red = 0, green = 0, blue = 0, opacity = 0] = shares.map(toByte);
  return [red, green, blue, opacity];
}

/** Reads a CSS colour in sRGB: a name, hex digits (`#` optional), `rgb()`, `hsl()` or `hwb()`. */
export function parseColour(input: string): Colour | undefined {
  const text = input.toLowerCase();
  const digits = /^#?([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/.exec(text)?.[1];
  if (digits) return parseHex(digits);
  const [, model, list] = /^(rgb|hsl|hwb)a?\(([^()]*)\)$/.exec(text) ?? [];
  return model && list ? parseFunction(model, list) : NAMED.get(text);
}
