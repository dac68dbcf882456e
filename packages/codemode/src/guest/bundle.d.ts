/** The code of `main.ts` and its imports, as bundled by `build.ts`. */
declare const source: string;
export default source;
