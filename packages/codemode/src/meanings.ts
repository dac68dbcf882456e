import { Lexicon, type Meaning, type SearchIndex, terms } from "@selvedge/openapi-index";
import type { CodeModeOptions } from "./options.ts";

const MAX_TERMS = 64;
const STRING = /"[^"\n]*"|'[^'\n]*'|`[^`]*`/g;

/**
 * `search` is synchronous, and a lexicon is too large to give to each isolate. So the host looks up
 * beforehand every word that stands in a string of the script.
 */
export class Meanings {
  readonly #source: CodeModeOptions["lexicon"];
  #loaded: { version: string; lexicon: Lexicon } | undefined;

  constructor(source: CodeModeOptions["lexicon"]) {
    this.#source = source;
  }

  /** Gives the lookup for one script, or throws the reason that there is none. */
  async in(code: string): Promise<(index: SearchIndex) => Map<string, Meaning>> {
    if (!this.#source) throw new Error("no model is in use");
    const version = await this.#source.version();
    if (this.#loaded?.version !== version) {
      this.#loaded = { version, lexicon: new Lexicon(await this.#source.read()) };
    }
    const { lexicon } = this.#loaded;
    const written = [...new Set(terms(code.match(STRING)?.join(" ") ?? ""))].slice(0, MAX_TERMS);
    return (index) => lexicon.meanings(index, written);
  }
}
