import { z } from "zod";
import { defineSetting } from "./documents.ts";

export const polish = defineSetting({
  id: "polish",
  area: "images",
  title: "Polish image compression",
  description:
    "Recompresses the site's cached JPEG, PNG and GIF files at their ordinary URLs, when that makes them smaller.",
  schema: z.enum(["off", "lossless", "lossy"]),
  initial: "off",
});

export const polishWebp = defineSetting({
  id: "webp",
  area: "images",
  title: "Polish to WebP",
  description: "Lets Polish send WebP to browsers that accept it.",
  schema: z.enum(["on", "off"]),
  initial: "off",
});

export const rewriteImageUrls = defineSetting({
  id: "rewrite_image_urls",
  area: "images",
  title: "image URL rewriting",
  description:
    "Rewrites /cdn-cgi/image/ URLs in HTML to /_edge/image/. auto does so only on Cloudflare, where /cdn-cgi/ never reaches a Worker.",
  schema: z.enum(["auto", "on", "off"]),
  initial: "auto",
});
