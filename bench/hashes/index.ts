import { parseArgs } from "node:util";
import { sharedPath } from "@selvedge/testing";
import { benchHttp } from "./http.ts";
import { benchKernel } from "./kernel.ts";
import { benchMmdist } from "./mmdist.ts";
import { benchPhotos } from "./photos.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    photos: { type: "string", default: sharedPath("data/images/photos") },
    python: { type: "string" },
    mmdist: { type: "string" },
    "ten-million": { type: "boolean", default: false },
  },
});
const wants = (part: string) => positionals.length === 0 || positionals.includes(part);

if (wants("kernel")) await benchKernel();
if (wants("mmdist") && values.mmdist) await benchMmdist(values.mmdist);
if (wants("http")) await benchHttp(values["ten-million"]);
if (wants("photos")) await benchPhotos(values.photos, values.python);
