/** The ways in which a picture comes back. Sizes and colours are drawn anew for each photograph. */
import sharp, { type Sharp } from "sharp";

export interface Photo {
  open(): Sharp;
  width: number;
  height: number;
}

type Random = () => number;
type Edit = (photo: Photo, random: Random) => Sharp | Promise<Sharp>;
/** Shares of the width and height: left, top, right, bottom. */
type Sides = [number, number, number, number];

const COLOURS = ["#fff", "#000", "#f0f2f5", "#15202b", "#808080", "#c0392b"];
const WORDS = ["When the build passes", "NOBODY SAW THIS COMING", "Me, every Monday", "so true"];

const between = (random: Random, low: number, high: number) => low + random() * (high - low);
const oneOf = <T>(random: Random, items: T[]) => items[Math.floor(random() * items.length)] as T;

function inPixels({ width, height }: Photo, [left, top, right, bottom]: Sides) {
  const [across, down] = [
    (it: number) => Math.round(it * width),
    (it: number) => Math.round(it * height),
  ];
  return { left: across(left), top: down(top), right: across(right), bottom: down(bottom) };
}

function crop(photo: Photo, sides: Sides): Sharp {
  const { left, top, right, bottom } = inPixels(photo, sides);
  const size = { width: photo.width - left - right, height: photo.height - top - bottom };
  return photo.open().extract({ left, top, ...size });
}

function pad(photo: Photo, sides: Sides, background: string): Sharp {
  return photo.open().extend({ ...inPixels(photo, sides), background });
}

/** Fixes the edits so far, as sharp would otherwise apply later ones in an order of its own. */
export async function flatten(image: Sharp): Promise<Photo> {
  const { data, info } = await image.raw().toBuffer({ resolveWithObject: true });
  return { open: () => sharp(data, { raw: info }), ...info };
}

const border: Edit = (photo, random) => {
  const share = between(random, 0.01, 0.1);
  const down = (share * photo.width) / photo.height;
  return pad(photo, [share, down, share, down], oneOf(random, COLOURS));
};

const screenshot = (photo: Photo, random: Random) =>
  pad(photo, [0, 0, 0, 0].map(() => between(random, 0.03, 0.7)) as Sides, oneOf(random, COLOURS));

/** A bar of text, which is added to the picture or covers part of it. */
function caption(photo: Photo, random: Random, placing: "added" | "covering"): Sharp {
  const share = placing === "added" ? between(random, 0.1, 0.25) : between(random, 0.08, 0.18);
  const [atTop, isDark] = [random() < 0.5, random() < 0.5];
  const [paper, ink] = isDark ? ["#000", "#fff"] : ["#fff", "#000"];
  const height = Math.round(share * photo.height);
  const opacity = placing === "covering" && random() < 0.5 ? 0.6 : 1;
  const svg = `<svg width="${photo.width}" height="${height}">
    <rect width="100%" height="100%" fill="${paper}" opacity="${opacity}"/>
    <text x="50%" y="65%" text-anchor="middle" font-family="sans-serif" font-weight="bold"
      font-size="${Math.min(height / 2, photo.width / 16)}" fill="${ink}">${oneOf(random, WORDS)}</text>
  </svg>`;
  const added = placing === "added" ? share : 0;
  return pad(photo, [0, atTop ? added : 0, 0, atTop ? 0 : added], paper).composite([
    { input: Buffer.from(svg), gravity: atTop ? "north" : "south" },
  ]);
}

function oneSide(random: Random, share: number): Sides {
  return ([0, 0, 0, 0] as Sides).with(Math.floor(random() * 4), share) as Sides;
}

/** Each edit, with the recall in percent that it must reach, if it has a target. */
export const EDITS: [name: string, edit: Edit, target?: number][] = [
  ["Half the width", ({ open, width }) => open().resize(Math.round(width / 2)), 99],
  ["10% brighter", ({ open }) => open().linear(1.1), 99],
  ["Mirror", ({ open }, random) => (random() < 0.5 ? open().flop() : open().flip()), 99],
  ["Quarter turns", ({ open }, random) => open().rotate(oneOf(random, [90, 180, 270])), 99],
  ["Border", border, 95],
  [
    "Letterbox",
    (photo, random) => {
      const bar = between(random, 0.08, 0.5);
      return pad(photo, photo.width > photo.height ? [0, bar, 0, bar] : [bar, 0, bar, 0], "#000");
    },
    95,
  ],
  ["Screenshot", screenshot, 95],
  [
    "Up to 10% off each side",
    (photo, random) => crop(photo, [0, 0, 0, 0].map(() => random() / 10) as Sides),
    90,
  ],
  ["Up to 10% off one side", (photo, random) => crop(photo, oneSide(random, random() / 10)), 90],
  [
    "Up to 10% off all sides alike",
    (photo, random) => crop(photo, Array(4).fill(random() / 10) as Sides),
    90,
  ],
  [
    "10% off some sides",
    (photo, random) =>
      crop(photo, oneSide(random, 0.1).map((it) => it || oneOf(random, [0, 0.1])) as Sides),
    90,
  ],
  ["Caption bar, added", (photo, random) => caption(photo, random, "added"), 90],
  ["Caption bar, covering", (photo, random) => caption(photo, random, "covering"), 90],
  [
    "Centred square",
    ({ open, width, height }) => open().resize(Math.min(width, height), Math.min(width, height)),
    80,
  ],
  [
    "Mirror, 5% off a side, and a border",
    async (photo, random) =>
      border(await flatten(crop(photo, oneSide(random, 0.05)).flop()), random),
  ],
  [
    "Screenshot of a caption bar",
    async (photo, random) => screenshot(await flatten(caption(photo, random, "added")), random),
  ],
  ["20% off each side", (photo) => crop(photo, [0.2, 0.2, 0.2, 0.2])],
  ["Turned by 5°", ({ open }) => open().rotate(5)],
];
