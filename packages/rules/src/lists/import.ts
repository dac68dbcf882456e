import { JSONParser } from "@streamparser/json";
import { Refusal } from "../refusal.ts";
import { checkItem, type NewItem } from "./items.ts";
import { lineReader } from "./lines.ts";
import type { ListKind } from "./list.ts";
import { hashOf } from "./table.ts";

/** Characters in a line, or in an item of JSON: room for two URLs of the greatest length. */
export const MAX_ITEM_LENGTH = 100_000;
/** Reading stops after this many. */
export const MAX_IMPORT_FAULTS = 20;

/** Text is on a line. JSON has a path, which starts with the item's position. */
export interface ImportFault {
  line?: number;
  path: readonly PropertyKey[];
  message: string;
}

/**
 * Reads a list's items from a JSON array or from lines of text, as they arrive, so that half a
 * million never have to be objects at once.
 *
 * @example
 * const reader = new ItemReader("ip", (item) => items.push(item));
 * for await (const text of body) reader.write(text);
 * const faults = reader.end();
 */
export class ItemReader {
  readonly #kind: ListKind;
  readonly #onItem: (item: NewItem) => void;
  readonly #itemsOn: (line: string) => unknown[];
  readonly #faults: ImportFault[] = [];
  /** The hash of each source's redirect, to notice a source that is given two. */
  readonly #redirects = new Map<string, number>();
  /** Null for text, and undefined until the first characters show which it is. */
  #json: JSONParser | null | undefined;
  #pending = "";
  #sinceItem = 0;
  #line = 0;
  #items = 0;
  #stopped = false;

  constructor(kind: ListKind, onItem: (item: NewItem) => void) {
    this.#kind = kind;
    this.#onItem = onItem;
    this.#itemsOn = lineReader(kind);
  }

  write(text: string): void {
    // In pieces, so that a limit is noticed soon after it is passed.
    for (let at = 0; at < text.length && !this.#stopped; at += 4096) {
      this.#pending += text.slice(at, at + 4096);
      if (this.#json === undefined) this.#chooseFormat();
      if (this.#json) this.#readJson(this.#json);
      else if (this.#json === null) this.#readLines();
      if (this.#pending.length + this.#sinceItem > MAX_ITEM_LENGTH) {
        this.#stop(`An item is over the limit of ${MAX_ITEM_LENGTH} characters`);
      }
    }
  }

  /** With any fault, none of the items should be stored. */
  end(): ImportFault[] {
    if (this.#stopped) return this.#faults;
    if (!this.#json) this.#readLine(this.#pending);
    else if (!this.#json.isEnded) this.#stop("The JSON ends before its array does");
    // An empty file is more likely a failed download than a wish to empty the list.
    if (!this.#json && this.#items + this.#faults.length === 0) {
      this.#faults.push({ path: [], message: "There are no items. To empty a list, PUT []" });
    }
    return this.#faults;
  }

  #chooseFormat(): void {
    const first = this.#pending.trimStart().charAt(0);
    if (first === "{") this.#stop("Expected an array of items, or a line of text for each");
    else if (first !== "[") this.#json = first ? null : undefined;
    else {
      this.#pending = this.#pending.trimStart();
      this.#json = new JSONParser({ paths: ["$.*"], keepStack: false });
      this.#json.onValue = ({ value, key }) => {
        this.#sinceItem = 0;
        this.#attempt(() => this.#add(value), [key as number]);
      };
      this.#json.onError = ({ message }) => this.#stop(`The JSON is not valid: ${message}`);
    }
  }

  #readJson(parser: JSONParser): void {
    // A character of two code units may lie across two pieces.
    const whole = /[\ud800-\udbff]$/.test(this.#pending.slice(-1)) ? -1 : this.#pending.length;
    this.#sinceItem += this.#pending.length;
    parser.write(this.#pending.slice(0, whole));
    this.#pending = this.#pending.slice(whole);
  }

  #readLines(): void {
    // A last \r waits, in case a \n follows it.
    const lines = this.#pending.split(/\r\n|\n|\r(?!$)/);
    this.#pending = lines.pop() ?? "";
    for (const line of lines) this.#readLine(line);
  }

  #readLine(line: string): void {
    this.#attempt(() => {
      for (const input of this.#itemsOn(line)) this.#add(input);
    }, []);
    this.#line++;
  }

  #add(input: unknown): void {
    const item = checkItem(input, this.#kind);
    if (this.#kind === "redirect") {
      const [key, value] = item;
      const hash = hashOf(value.slice(value.indexOf("\t")));
      if ((this.#redirects.get(key) ?? hash) !== hash) {
        const message = "An earlier item redirects this source differently";
        throw new Refusal("invalid", message, ["redirect", "source_url"]);
      }
      this.#redirects.set(key, hash);
    }
    this.#items++;
    this.#onItem(item);
  }

  #attempt(read: () => void, at: PropertyKey[]): void {
    try {
      if (!this.#stopped) read();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#report(error.message, [...at, ...error.path]);
    }
  }

  #report(message: string, path: PropertyKey[] = []): void {
    if (this.#stopped) return;
    const line = this.#json === null ? this.#line + 1 : undefined;
    this.#stopped = this.#faults.push({ line, path, message }) >= MAX_IMPORT_FAULTS;
  }

  #stop(message: string): void {
    this.#report(message);
    this.#stopped = true;
  }
}
