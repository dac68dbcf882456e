/** What pages are built from. These are the same for everyone, whatever cookies were sent. */
const ASSETS = new Set(
  `avi avif bmp css ejs eot eps flac gif heic ico jpeg jpg js jxl m4a m4s mid midi mjs mkv mov mp3
  mp4 ogg opus otf pict pls png svg svgz swf tif tiff ttf wasm wav webm webp woff woff2`.split(
    /\s+/,
  ),
);

/** Downloads. One fetched with a cookie may be that visitor's invoice or export. */
const DOCUMENTS = new Set(
  `7z apk bin bz2 class csv dmg doc docx exe gz iso jar pdf ppt pptx ps rar tar xls xlsx zip
  zst`.split(/\s+/),
);

/** The kind of static file that a path names, if any. */
export function staticTypeOf(pathname: string): "asset" | "document" | undefined {
  if (pathname === "/robots.txt") return "asset";
  const dot = pathname.lastIndexOf(".");
  const extension = pathname.slice(dot + 1).toLowerCase();
  if (ASSETS.has(extension)) return "asset";
  return DOCUMENTS.has(extension) ? "document" : undefined;
}
