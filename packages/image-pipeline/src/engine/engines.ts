import { ImageError, type ImageErrorKind } from "@selvedge/image-url";
import { tooLarge } from "../bytes.ts";
import { MAX_IDLE_MODULE_MEMORY, MEMORY_BUDGET } from "../limits.ts";
import { Core, type Picture } from "./core.ts";
import { startLibwebp } from "./libwebp.ts";

const STARTERS = {
  core: (module: WebAssembly.Module) => new Core(module),
  webpEncoder: startLibwebp,
};

export type EngineName = keyof typeof STARTERS;
export type ImageModules = Record<EngineName, WebAssembly.Module> & { faceModel: ArrayBuffer };
type Instances = { [Name in EngineName]: ReturnType<(typeof STARTERS)[Name]> };

/** Bytes that a job expects each module's memory to reach, and to hold in JavaScript buffers. */
export type MemoryNeeds = Partial<Record<EngineName | "buffers", number>>;

export const ENGINE_NAMES = Object.keys(STARTERS) as EngineName[];

const UNFIT: ImageErrorKind[] = ["imageTooLarge", "unsupportedFormat"];

/**
 * The WebAssembly instances. Each starts when it is first needed and is then kept, warm, for as
 * long as it is sound and its memory leaves room for the job at hand.
 */
export class Engines {
  readonly #modules: ImageModules;
  #instances: Partial<Instances> = {};
  #peak = 0;

  constructor(modules: ImageModules) {
    this.#modules = modules;
  }

  /** The most WebAssembly memory that any job has ended with. None shrinks during one. */
  get peakMemory(): number {
    return this.#peak;
  }

  get faceModel(): Uint8Array {
    return new Uint8Array(this.#modules.faceModel);
  }

  get<Name extends EngineName>(name: Name): Instances[Name] {
    const instance =
      this.#instances[name] ?? (STARTERS[name](this.#modules[name]) as Instances[Name]);
    this.#instances[name] = instance;
    return instance;
  }

  /** Lets go of instances that are larger than this job needs, if it would not fit beside them. */
  makeRoom(needs: MemoryNeeds): void {
    const total = ENGINE_NAMES.reduce(
      (sum, name) => sum + Math.max(this.#memoryOf(name), needs[name] ?? 0),
      needs.buffers ?? 0,
    );
    if (total > MEMORY_BUDGET) this.#dropLargerThan((name) => needs[name] ?? 0);
  }

  /** Runs one job. Whatever becomes of it, the next starts clean, and only `ImageError` is thrown. */
  run<T>(job: () => T): T {
    try {
      return job();
    } catch (cause) {
      if (cause instanceof ImageError) throw cause;
      // A trap leaves an instance's stack and heap in an unknown state.
      this.#instances = {};
      throw new ImageError("internal", "The image could not be processed", { cause });
    } finally {
      const held = ENGINE_NAMES.reduce((sum, name) => sum + this.#memoryOf(name), 0);
      this.#peak = Math.max(this.#peak, held);
      if (this.#instances.core?.isSound) this.#instances.core.reset();
      else this.#drop("core");
      this.#dropLargerThan(() => MAX_IDLE_MODULE_MEMORY);
    }
  }

  /** Runs one of several ways to do a job. Gives nothing if the picture is not fit for that way. */
  attempt<T>(way: () => T): T | undefined {
    try {
      return this.run(way);
    } catch (error) {
      if (error instanceof ImageError && UNFIT.includes(error.kind)) return undefined;
      throw error;
    }
  }

  /** Releases the picture. With valid options, libwebp fails only when it cannot allocate. */
  encodeLosslessWebp(picture: Picture): Uint8Array {
    const file = this.get("webpEncoder").encode(picture, (pixels) =>
      this.get("core").movePixels(picture, pixels),
    );
    if (file) return file;
    // It may not have freed what it took.
    this.#drop("webpEncoder");
    throw tooLarge("Encoding the image needs more memory than there is");
  }

  #drop(name: EngineName): void {
    delete this.#instances[name];
  }

  #memoryOf(name: EngineName): number {
    return this.#instances[name]?.memory.buffer.byteLength ?? 0;
  }

  #dropLargerThan(limit: (name: EngineName) => number): void {
    for (const name of ENGINE_NAMES) if (this.#memoryOf(name) > limit(name)) this.#drop(name);
  }
}
