/** Characters in the options segment, before percent-decoding. */
export const MAX_OPTIONS_LENGTH = 4096;
/** Levels of parentheses or dots. The deepest real use, a colour in an overlay's border, has 4. */
export const MAX_OPTION_DEPTH = 8;
/** Entries in `draw`. Each is a fetch and a decode. */
export const MAX_OVERLAYS = 10;
/** Any length in pixels that an option can name. The pipeline refuses outputs long before this. */
export const MAX_PIXELS = 1_000_000;
/** A higher `dpr` is served at this one. */
export const MAX_DPR = 2;
/** Bytes of a source and its overlays together. The images Worker holds them once. */
export const MAX_STREAMED_BYTES = 100_000_000;
/** The same, where a Worker has to read them whole before it can send them there. */
export const MAX_SOURCE_BYTES = 40_000_000;
