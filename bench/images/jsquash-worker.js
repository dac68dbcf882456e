// The usual way to resize in a Worker: decode all of it, resize, encode.

import encodeAvif, { init as initAvif } from "@jsquash/avif/encode.js";
import decodeJpeg, { init as initJpegDecoder } from "@jsquash/jpeg/decode.js";
import encodeJpeg, { init as initJpeg } from "@jsquash/jpeg/encode.js";
import resize, { initResize } from "@jsquash/resize";
import encodeWebp, { init as initWebp } from "@jsquash/webp/encode.js";
import avif from "./avif.wasm";
import jpeg from "./jpeg.wasm";
import jpegDecoder from "./jpeg-decoder.wasm";
import resizer from "./resizer.wasm";
import webp from "./webp.wasm";

const ENCODERS = { jpeg: encodeJpeg, webp: encodeWebp, avif: encodeAvif };
let ready;

export default {
  async fetch(request) {
    ready ??= Promise.all([
      initJpegDecoder(jpegDecoder),
      initResize(resizer),
      initJpeg(jpeg),
      initWebp(webp),
      initAvif(avif),
    ]);
    await ready;
    const { format, resizing, quality } = JSON.parse(request.headers.get("job"));
    const full = await decodeJpeg(await request.arrayBuffer());
    const small = await resize(full, resizing);
    return new Response(await ENCODERS[format](small, { quality, speed: 9 }));
  },
};
