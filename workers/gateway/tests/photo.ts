import sharp from "sharp";

export const MODERN = { accept: "image/avif,image/webp,*/*" };
export const JPEG = { "content-type": "image/jpeg" };

const gradient = Buffer.from(Array.from({ length: 400 * 300 * 3 }, (_, at) => (at * at) >> 22));
export const photo = await sharp(gradient, { raw: { width: 400, height: 300, channels: 3 } })
  .jpeg({ quality: 98 })
  .toBuffer();
