import { type Colour, ImageError, type Size } from "@selvedge/image-url";
import { corrupt, Reader } from "../bytes.ts";
import { areaOf, type Rect } from "../geometry/orientation.ts";
import { tooLarge } from "../source.ts";
import type { CoreFunctions } from "./exports.ts";

/** RGBA pixels that live in the core module until they are released or the job ends. */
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
      return new ImageError("unsupportedFormat", `Not supported: ${message}`);
    case -3:
      return tooLarge("The image needs more memory than there is");
    default:
      return new ImageError("encodeFailed", `The image could not be encoded: ${message}`);
  }
}

/** An instance of `image.wasm`. */
export class Core {
  readonly memory: WebAssembly.Memory;
  readonly #functions: CoreFunctions;

  constructor(module: WebAssembly.Module) {
    const { exports } = new WebAssembly.Instance(module);
    this.memory = exports.memory as WebAssembly.Memory;
    this.#functions = exports as unknown as CoreFunctions;
  }

  /** Throws an `ImageError` for a failure that the module reports, and lets a trap through. */
  call<Name extends keyof CoreFunctions>(
    name: Name,
    ...args: Parameters<CoreFunctions[Name]>
  ): number {
    const status = (this.#functions[name] as (...args: number[]) => number)(...args);
    if (status >= 0) return status;
    throw errorFor(status, new TextDecoder().decode(this.output()).replace(/[^ -~]/g, "?"));
  }

  /** Gives these bytes, joined, to the next call that takes input. */
  setInput(...parts: Uint8Array[]): void {
    let pointer = this.call(
      "reserve_input",
      parts.reduce((sum, part) => sum + part.length, 0),
    );
    for (const part of parts) {
      new Uint8Array(this.memory.buffer).set(part, pointer);
      pointer += part.length;
    }
  }

  /** A copy of what the last call produced. */
  output(): Uint8Array {
    return new Uint8Array(
      this.memory.buffer,
      this.call("output_pointer"),
      this.call("output_length"),
    ).slice();
  }

  outputRect(): Rect {
    const words = new Reader(this.output(), "little");
    return { x: words.uint(4), y: words.uint(4), width: words.uint(4), height: words.uint(4) };
  }

  /** A view, which the next call may invalidate. */
  pixels(picture: Picture): Uint8Array<ArrayBuffer> {
    return new Uint8Array(
      this.memory.buffer,
      this.call("pixels_pointer", picture.handle),
      4 * areaOf(picture),
    );
  }
}
