import type { Format } from "./format.ts";
import { readHeif } from "./heif/read.ts";

export const heic: Format = {
  name: "HEIC",
  mediaType: "image/heic",
  signature: /^.{4}ftyp(.{4})*(he[iv][cxms]|mif1)/s,
  readHeader: readHeif,
};
