import { type Colour, ImageError, type Size } from "@selvedge/image-url";
import { checkResultLength, concat, corrupt, Reader, tooLarge, unsupported } from "../bytes.ts";
import type { Rect } from "../geometry/orientation.ts";
import type { CoreFunctions } from "./exports.ts";

/** RGBA pixels in the core module. Unless they are held, they are made as an encoder reads them. */
export interface Picture extends Size {
  handle: number;
}

export const WHITE: Colour = [255, 255, 255, 255];

export const colourWord = ([red, green, blue, alpha]: Colour) =>
  red | (green << 8) | (blue << 16) | (alpha << 24);

function errorFor(status: number, message: string): ImageError {
  switch (status) {
    case -1:
      return corrupt(message);
    case -2:
      return unsupported(message);
    case -3:
      return tooLarge("The image needs more memory than there is");
    default:
      return new ImageError("encodeFailed", `The image could not be encoded: ${message}`);
  }
}

/** An instance of `image.wasm`, and the host that `wasm/image/src/abi/host.rs` imports. */
export class Core {
  readonly memory: WebAssembly.Memory;
  /** It takes a stretch of these at a time, for as long as it reads pictures from them. */
  inputs: [source?: Uint8Array, layout?: Uint8Array, profile?: Uint8Array, faceModel?: Uint8Array] =
    [];
  /** False once an exception has passed through the module, leaving it in an unknown state. */
  isSound = true;
  readonly #functions: CoreFunctions;
  #write?: (bytes: Uint8Array) => void;
  #message = "";

  constructor(module: WebAssembly.Module) {
    const view = (pointer: number, length: number) =>
      new Uint8Array(this.memory.buffer, pointer, length);
    const host = {
      file_length: (input: number) => this.inputs[input]?.length ?? 0,
      read_file: (input: number, offset: number, pointer: number, length: number) =>
        view(pointer, length).set(this.inputs[input]?.subarray(offset, offset + length) ?? []),
      write_output: (pointer: number, length: number) => this.#write?.(view(pointer, length)),
      write_error: (pointer: number, length: number) => {
        this.#message = new TextDecoder().decode(view(pointer, length)).replace(/[^ -~]/g, "?");
      },
    };
    const { exports } = new WebAssembly.Instance(module, { host });
    this.memory = exports.memory as WebAssembly.Memory;
    this.#functions = exports as unknown as CoreFunctions;
  }

  /** Throws an `ImageError` for a failure that the module reports, and lets a trap of ours through. */
  call<Name extends keyof CoreFunctions>(
    name: Name,
    ...args: Parameters<CoreFunctions[Name]>
  ): number {
    this.isSound = false;
    let status: number;
    try {
      status = (this.#functions[name] as (...args: number[]) => number)(...args);
    } catch (cause) {
      throw this.#functions.is_decoding_video() ? corrupt("its data is damaged", cause) : cause;
    }
    this.isSound = true;
    if (status >= 0) return status;
    throw errorFor(status, this.#message);
  }

  /** All that the module outputs during `calls`. */
  outputOf(calls: () => void): Uint8Array {
    const pieces: Uint8Array[] = [];
    let length = 0;
    this.#capture(calls, (bytes) => {
      length += bytes.length;
      checkResultLength(length);
      pieces.push(bytes.slice());
    });
    return concat(pieces);
  }

  rectFrom(call: () => void): Rect {
    const words = new Reader(this.outputOf(call), "little");
    return { x: words.uint(4), y: words.uint(4), width: words.uint(4), height: words.uint(4) };
  }

  /** The streams that `encode_av1` or `encode_vp8` outputs. An opaque picture has no alpha. */
  streamsFrom(call: () => void): { colour: Uint8Array; alpha?: Uint8Array } {
    const output = new Reader(this.outputOf(call), "little");
    const alpha = output.take(output.uint(4));
    return { colour: output.rest(), alpha: alpha.length > 0 ? alpha : undefined };
  }

  /** Releases the picture. */
  movePixels({ handle }: Picture, target: Uint8Array): void {
    let offset = 0;
    this.#capture(
      () => this.call("output_pixels", handle),
      (row) => {
        target.set(row, offset);
        offset += row.length;
      },
    );
  }

  /** Frees all that a job left behind. */
  reset(): void {
    this.inputs = [];
    this.call("reset");
  }

  #capture(calls: () => void, write: (bytes: Uint8Array) => void): void {
    this.#write = write;
    try {
      calls();
    } finally {
      this.#write = undefined;
    }
  }
}
