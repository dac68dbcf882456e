export type Rgb = readonly [number, number, number];

/** A run of threads in one colour. A cloth repeats its runs. */
export type Stripe = readonly [color: Rgb, threads: number];

export interface Cloth {
  slug: string;
  name: string;
  description: string;
  warp: readonly Stripe[];
  weft: readonly Stripe[];
  /** Whether warp thread `x` passes over weft thread `y`. */
  weave: (x: number, y: number) => boolean;
}

const INDIGO: Rgb = [44, 66, 138];
const NIGHT: Rgb = [30, 38, 70];
const SKY: Rgb = [150, 176, 220];
const ECRU: Rgb = [238, 229, 208];
const MADDER: Rgb = [190, 48, 52];
const MOSS: Rgb = [44, 104, 78];
const OCHRE: Rgb = [226, 164, 54];
const PEAT: Rgb = [104, 72, 52];

const plain = (x: number, y: number) => (x + y) % 2 === 0;
const twill = (x: number, y: number) => (x + y) % 4 < 2;
const warpFacedTwill = (x: number, y: number) => (x + y) % 4 < 3;
const herringbone = (x: number, y: number) => twill(x % 24 < 12 ? x : 25 - (x % 24), y);
const zigzag = (thread: number) => Math.abs((thread % 20) - 10);
const diamond = (x: number, y: number) => twill(zigzag(x), zigzag(y));

const TARTAN: Stripe[] = [
  [MOSS, 28],
  [NIGHT, 8],
  [OCHRE, 3],
  [NIGHT, 8],
  [INDIGO, 24],
  [MADDER, 4],
];
const HOUNDSTOOTH: Stripe[] = [
  [NIGHT, 4],
  [ECRU, 4],
];
const GINGHAM: Stripe[] = [
  [MADDER, 16],
  [ECRU, 16],
];

export const CLOTHS: readonly Cloth[] = [
  {
    slug: "denim",
    name: "Red-line denim",
    description: "An indigo warp over three, under one, finished with a red thread in the edge.",
    warp: [
      [INDIGO, 212],
      [ECRU, 9],
      [MADDER, 3],
      [ECRU, 9],
    ],
    weft: [[SKY, 1]],
    weave: warpFacedTwill,
  },
  {
    slug: "tartan",
    name: "Forest tartan",
    description: "The same sequence of colours in warp and weft, crossed in an even twill.",
    warp: TARTAN,
    weft: TARTAN,
    weave: twill,
  },
  {
    slug: "herringbone",
    name: "Peat herringbone",
    description: "A twill that turns back on itself every twelve threads.",
    warp: [[PEAT, 1]],
    weft: [[ECRU, 1]],
    weave: herringbone,
  },
  {
    slug: "gingham",
    name: "Madder gingham",
    description:
      "Plain weave. Two yarns make three shades, as they cross themselves and each other.",
    warp: GINGHAM,
    weft: GINGHAM,
    weave: plain,
  },
  {
    slug: "diamond",
    name: "Ochre diamond",
    description: "A twill reversed in both directions, so that its lines close into lozenges.",
    warp: [[OCHRE, 1]],
    weft: [[PEAT, 1]],
    weave: diamond,
  },
  {
    slug: "houndstooth",
    name: "Houndstooth",
    description: "Four dark threads, four light, both ways. The twill draws the teeth.",
    warp: HOUNDSTOOTH,
    weft: HOUNDSTOOTH,
    weave: twill,
  },
];
