import type { MetadataPolicy } from "@selvedge/image-url";
import type { Metadata } from "../formats/format.ts";
import { type Orientation, toExif } from "../geometry/orientation.ts";
import { essentialExif, headroomNote, uprightExif } from "./exif.ts";

function uprightXmp(xmp: Uint8Array): Uint8Array {
  const text = new TextDecoder().decode(xmp);
  return new TextEncoder().encode(
    text.replace(/(tiff:Orientation(?:=["']|>))\d/g, (_, name) => `${name}1`),
  );
}

/** What a result carries whose pixels are still as stored, and so still need their orientation. */
export function selectUnturnedMetadata(
  source: Metadata & { orientation: Orientation; isHdr?: boolean },
  policy: MetadataPolicy = "copyright",
): Metadata {
  const { exif, xmp, orientation, isHdr } = source;
  if (policy === "keep") return { exif, xmp };
  const note = exif && isHdr ? headroomNote(exif) : undefined;
  return { exif: essentialExif(policy === "none" ? undefined : exif, toExif(orientation), note) };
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
      return { exif: essentialExif(exif) };
    case "keep":
      return { exif: exif && uprightExif(exif), xmp: xmp && uprightXmp(xmp) };
  }
}
