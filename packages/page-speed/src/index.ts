export { images as IMAGES_SCRIPT, loader as LOADER_SCRIPT } from "#scripts";
export { LargestImages, largestImagesQuery } from "./largest-images.ts";
export { Page, POLICY_HEADERS, type Rewrite } from "./page.ts";
export { beacon } from "./rewrites/beacon.ts";
export { imageUrls } from "./rewrites/image-urls.ts";
export { largestImage } from "./rewrites/preload.ts";
export { type MeasureImage, responsiveImages } from "./rewrites/responsive-images.ts";
export { rocketLoader } from "./rewrites/rocket-loader.ts";
export { type HeldPage, heldPages, markPage } from "./validators.ts";
