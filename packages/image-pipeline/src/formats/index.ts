import type { RasterFormat } from "@selvedge/image-url";
import { avif } from "./avif.ts";
import type { Container } from "./container.ts";
import { gif } from "./gif.ts";
import { jpeg } from "./jpeg.ts";
import { png } from "./png.ts";
import { webp } from "./webp.ts";

export const CONTAINERS: Record<RasterFormat, Container> = { avif, gif, jpeg, png, webp };
