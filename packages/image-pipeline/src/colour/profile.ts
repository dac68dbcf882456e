/** ICC profiles. Whatever else a file says about its colours is turned into one. */

import type { Colour } from "@selvedge/image-url";
import { bigEndian, concat, latin1, type Piece, Reader } from "../bytes.ts";

type Vector = [number, number, number];
/** By column. */
type Matrix = [Vector, Vector, Vector];

/** The x and y of white, red, green and blue. */
export type Chromaticities = number[];

const D65 = [0.3127, 0.329];
const P3 = [0.68, 0.32, 0.265, 0.69, 0.15, 0.06];
export const SRGB = [...D65, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06];
/** As H.273 numbers them. */
const PRIMARIES = new Map([
  [4, [0.31, 0.316, 0.67, 0.33, 0.21, 0.71, 0.14, 0.08]],
  [5, [...D65, 0.64, 0.33, 0.29, 0.6, 0.15, 0.06]],
  [6, [...D65, 0.63, 0.34, 0.31, 0.595, 0.155, 0.07]],
  [7, [...D65, 0.63, 0.34, 0.31, 0.595, 0.155, 0.07]],
  [9, [...D65, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046]],
  [11, [0.314, 0.351, ...P3]],
  [12, [...D65, ...P3]],
]);
/** Browsers show H.273's other curves as sRGB's, and HDR has that once it is tone-mapped. */
const EXPONENTS = new Map([
  [4, 2.2],
  [5, 2.8],
  [8, 1],
  [17, 2.6],
]);
export const HDR_TRANSFERS = [16, 18];
const SRGB_CURVE = [2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045];
const D50: Vector = [0.9642, 1, 0.8249];
const BRADFORD: Matrix = [
  [0.8951, -0.7502, 0.0389],
  [0.2664, 1.7135, -0.0685],
  [-0.1614, 0.0367, 1.0296],
];

const each = <T>(make: (index: 0 | 1 | 2) => T): [T, T, T] => [make(0), make(1), make(2)];
const apply = ([a, b, c]: Matrix, [x, y, z]: Vector) =>
  each((row) => a[row] * x + b[row] * y + c[row] * z);
const determinant = ([[a, b, c], [d, e, f], [g, h, i]]: Matrix) =>
  a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g);
/** By Cramer's rule. */
const solve = (matrix: Matrix, result: Vector) =>
  each(
    (unknown) =>
      determinant(each((column) => (column === unknown ? result : matrix[column]))) /
      determinant(matrix),
  );

/** What a colour under the light `white` looks like under D50. */
function adapt(colour: Vector, white: Vector): Vector {
  const [cones, from, to] = [apply(BRADFORD, colour), apply(BRADFORD, white), apply(BRADFORD, D50)];
  return solve(
    BRADFORD,
    each((cone) => (cones[cone] * to[cone]) / from[cone]),
  );
}

function toXyz(chromaticities: Chromaticities, index: number): Vector {
  const [x = 0, y = 0] = chromaticities.slice(2 * index);
  return [x / y, 1, (1 - x - y) / y];
}

/** The XYZ of full red, green and blue, under D50. */
function colourants(chromaticities: Chromaticities): Matrix {
  const white = toXyz(chromaticities, 0);
  const primaries = each((index) => toXyz(chromaticities, index + 1));
  const shares = solve(primaries, white);
  return each((index) =>
    adapt(
      each((row) => primaries[index][row] * shares[index]),
      white,
    ),
  );
}

const words = (...values: number[]) => values.flatMap((value) => bigEndian(value >>> 0, 4));
const fixed = (values: number[]) => words(...values.map((value) => Math.round(65_536 * value)));
const typed = (type: string, ...pieces: Piece[]) => concat([latin1(type), words(0), ...pieces]);
const text = (value: string) =>
  typed(
    "mluc",
    words(1, 12),
    latin1("enUS"),
    words(2 * value.length, 28),
    latin1(value.replace(/./g, "\0$&")),
  );

interface Description {
  /** Of even length, which keeps the tags aligned. */
  name?: string;
  /** Nothing for grey. */
  chromaticities?: Chromaticities;
  /** Nothing for sRGB's curve. */
  exponent?: number;
}

export function writeProfile({
  name = "Source",
  chromaticities,
  exponent,
}: Description): Uint8Array {
  const curve = typed(
    "para",
    [0, exponent ? 0 : 3, 0, 0],
    fixed(exponent ? [exponent] : SRGB_CURVE),
  );
  const tags: [names: string[], body: Uint8Array][] = [
    [["desc"], text(name)],
    [["cprt"], text("CC0 ")],
    [["wtpt"], typed("XYZ ", fixed(D50))],
    [chromaticities ? ["rTRC", "gTRC", "bTRC"] : ["kTRC"], curve],
  ];
  if (chromaticities) {
    const adapted = each((axis) =>
      adapt(
        each((row) => Number(row === axis)),
        toXyz(chromaticities, 0),
      ),
    );
    tags.push([
      ["chad"],
      typed("sf32", fixed(each((row) => adapted.map((column) => column[row])).flat())),
    ]);
    for (const [index, colourant] of colourants(chromaticities).entries()) {
      tags.push([[`${"rgb"[index]}XYZ`], typed("XYZ ", fixed(colourant))]);
    }
  }
  const count = tags.flatMap(([names]) => names).length;
  let end = 132 + 12 * count;
  const table = tags.flatMap(([names, { length }]) => {
    end += length;
    return names.flatMap((tag) => [latin1(tag), words(end - length, length)]);
  });
  const header = new Uint8Array(128);
  header.set([
    ...words(end, 0, 0x0420_0000),
    ...latin1(`mntr${chromaticities ? "RGB " : "GRAY"}XYZ `),
  ]);
  header.set([...bigEndian(2026, 2), 0, 1, 0, 1], 24);
  header.set(latin1("acsp"), 36);
  header.set(fixed(D50), 68);
  return concat([header, words(count), ...table, ...tags.map(([, body]) => body)]);
}

/** For H.273's codes. Nothing if they stand for sRGB, or for nothing that browsers know. */
export function profileOfCodes(
  primaries: number,
  transfer: number,
  grey = false,
): Uint8Array | undefined {
  const [chromaticities, exponent] = [PRIMARIES.get(primaries), EXPONENTS.get(transfer)];
  if (!chromaticities && !exponent) return undefined;
  return writeProfile({ chromaticities: grey ? undefined : (chromaticities ?? SRGB), exponent });
}

export const displayP3 = () =>
  writeProfile({ name: "Display P3", chromaticities: [...D65, ...P3] });

/** Whether a profile spans clearly more colours than sRGB does. */
export function isWideGamut(profile: Uint8Array | undefined): boolean {
  if (!profile || profile.length < 132) return false;
  const word = (at: number) =>
    at + 4 > profile.length ? 0 : new Reader(profile, "big", at).uint(4);
  const entries = Array.from({ length: Math.min(word(128), 100) }, (_, index) => 132 + 12 * index);
  const primaries = each((index) => {
    const wanted = new Reader(latin1(`${"rgb"[index]}XYZ`), "big").uint(4);
    const entry = entries.find((at) => word(at) === wanted);
    return each((row) => (entry ? (word(word(entry + 4) + 8 + 4 * row) | 0) / 65_536 : 0));
  });
  return determinant(primaries) > 1.1 * determinant(colourants(SRGB));
}

/** The values in Display P3 of a colour that a URL names, in sRGB. */
export function toDisplayP3(colour: Colour): Colour {
  const light = each((channel) => {
    const signal = colour[channel] / 255;
    return signal < 0.04045 ? signal / 12.92 : ((signal + 0.055) / 1.055) ** 2.4;
  });
  const inP3 = solve(colourants([...D65, ...P3]), apply(colourants(SRGB), light));
  const level = (value: number) =>
    value < 0.0031308 ? 12.92 * value : 1.055 * value ** (1 / 2.4) - 0.055;
  return [...each((channel) => Math.round(255 * level(inP3[channel]))), colour[3]];
}
