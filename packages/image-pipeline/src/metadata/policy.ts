import type { MetadataPolicy } from "@selvedge/image-url";
import type { Metadata } from "../formats/container.ts";
import { essentialExif, uprightExif } from "./exif.ts";

function uprightXmp(xmp: Uint8Array): Uint8Array {
  const text = new TextDecoder().decode(xmp);
  return new TextEncoder().encode(
    text.replace(/(tiff:Orientation(?:=["']|>))\d/g, (_, name) => `${name}1`),
  );
}

/** What a result, whose pixels are upright, carries of its source's metadata. */
export function selectMetadata(
  { exif, xmp }: Metadata,
  policy: MetadataPolicy = "copyright",
): Metadata {
  switch (policy) {
    case "none":
      return {};
    case "copyright":
      return { exif: exif && essentialExif(exif) };
    case "keep":
      return { exif: exif && uprightExif(exif), xmp: xmp && uprightXmp(xmp) };
  }
}
