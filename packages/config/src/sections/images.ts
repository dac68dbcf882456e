export const imagesKeys = {};
