const MIB = 2 ** 20;

/** Pixels in a source or a result, or in all the frames of an animation together. */
export const MAX_SOURCE_AREA = 100_000_000;
/** Bytes in an ICC profile that is applied, and in XMP that is read. Print profiles reach 3 MB. */
export const MAX_METADATA_BYTES = 4 * MIB;
/** Pixels in all frames, read or written. A larger source animation is passed on as it is. */
export const MAX_ANIMATION_AREA = 50_000_000;
/** Frames in an animation: each costs an encoder's start-up, however small it is. */
export const MAX_FRAMES = 2_000;
/** Bytes in a result, which has to fit in one RPC message of 32 MiB. */
export const MAX_RESULT_BYTES = 30_000_000;

/** What a job may use of the isolate's 128 MB. The rest is for arriving files, code and the heap. */
export const MEMORY_BUDGET = 108 * MIB;
/** The most that one WebAssembly memory may grow to. `wasm/image/build.rs` has the same. */
export const MAX_MODULE_MEMORY = 96 * MIB;
/** A memory cannot shrink, so an instance that has grown past this is not used again. */
export const MAX_IDLE_MODULE_MEMORY = 48 * MIB;
