/** The code of `main.ts` and of `buffer.ts`, with their imports, as bundled by `build.ts`. */
export declare const guest: string;
export declare const buffer: string;
