import { z } from "zod";

/** Entries in `allowed_origins`; each is compared on every image request. */
export const MAX_ALLOWED_ORIGINS = 100;

const allowedOrigin = z
  .string()
  .trim()
  .transform((text) => (text.includes("://") ? text : `https://${text}`))
  .refine((text) => {
    const url = URL.parse(text);
    if (!url || !/^https?:$/.test(url.protocol)) return false;
    const hasExtras = url.username || url.password || url.search || url.hash;
    return !hasExtras && !(url.hostname.replace(/^\*\.(?=.+\.)/, "") + url.pathname).includes("*");
  }, "expected https://cdn.example.com, https://*.example.com or https://example.com/folder/");

export const imagesKeys = {
  images: z
    .strictObject({ allowed_origins: z.array(allowedOrigin).max(MAX_ALLOWED_ORIGINS).default([]) })
    .prefault({}),
};
