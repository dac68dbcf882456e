import { polish, polishWebp, rewriteImageUrls } from "@selvedge/contract/image-delivery";
import type { Feature } from "../http/index.ts";

export const images: Feature = {
  name: "Images",
  operations: [],
  settings: [polish, polishWebp, rewriteImageUrls],
};
