import { either, type Fields, type Kind, oneOf, UNIT } from "./fields.ts";
import type { Edits } from "./types.ts";

type Point = readonly [x: number, y: number];

const CENTRE: Point = [0.5, 0.5];
const POINTS = new Map<string, Point>([
  ["left", [0, 0.5]],
  ["right", [1, 0.5]],
  ["top", [0.5, 0]],
  ["bottom", [0.5, 1]],
  ["center", CENTRE],
  ["centre", CENTRE],
]);

const POINT: Kind<Point> = {
  expected: "left, right, top, bottom, center or XxY with each from 0 to 1",
  read(input) {
    const text = input.toLowerCase();
    const parts = text.split("x").map(UNIT.read);
    const [x, y] = parts;
    return parts.length === 2 && x !== undefined && y !== undefined ? [x, y] : POINTS.get(text);
  },
};

const MODE = either(POINT, oneOf("auto", "entropy", "face", "box-center", "remainder"));

export function readGravity(gravity: Fields): Edits["gravity"] {
  const mode = gravity.get("mode", MODE);
  if (mode === "face") return mode;
  if (mode === "auto" || mode === "entropy") return "auto";
  const point = typeof mode === "object" ? mode : CENTRE;
  const x = gravity.get("x", UNIT) ?? point[0];
  const y = gravity.get("y", UNIT) ?? point[1];
  if (x === 0.5 && y === 0.5) return undefined;
  return { x, y, mode: mode === "remainder" ? mode : "box-center" };
}
