import { HASH_DIGITS } from "./hash.ts";
import { HashSyntaxError } from "./hex.ts";
import {
  checkColumns,
  isProse,
  parsePlainRow,
  parserBelow,
  type RowParser,
  SEPARATOR,
} from "./row.ts";

/** Characters. Room for a space after every digit and the longest label, quoted. */
export const MAX_LINE_LENGTH = 2000;
/** Lines of free text above the first hash. More than this is some other kind of file. */
export const MAX_CAPTIONS = 20;

/** Blank lines, a spreadsheet's empty rows and the line that names its separator. */
const IGNORED = /^(?:[\s,;"]*$|"?sep=.?"?\s*$)/i;
const COMMENT = /^\s*#/;
/** In a table, this tells a row whose first column is `#1` from a comment. */
const HASH_FIELD = new RegExp(`[,;\\t][\\s"]*(?:[0-9a-f] *){${HASH_DIGITS}}`, "i");

/** Reads the lines of one file in order: any captions, then any column titles, then entries. */
export class LineReader {
  /** Unset until the titles or the first entry. */
  #parseRow?: RowParser;
  #captions: string[] = [];

  get hasOnlyCaptions(): boolean {
    return !this.#parseRow && this.#captions.length > 0;
  }

  /** Reads an entry's hash into `into`, and gives its label. Any other line gives undefined. */
  read(line: string, into: Uint8Array): string | null | undefined {
    if (!this.#hasContent(line)) return undefined;
    // Only a line with separators is taken for titles here: "Hashes" may have a date below it.
    const isCaption = !this.#parseRow && isProse(line) && this.#captions.length < MAX_CAPTIONS;
    const parser = isCaption && !SEPARATOR.test(line) ? undefined : parserBelow(line);
    if (parser) this.#parseRow = parser;
    else if (isCaption) this.#captions.push(line);
    else return (this.#parseRow ?? this.#startWithoutTitles(line))(line, into);
  }

  #startWithoutTitles(line: string): RowParser {
    checkColumns(this.#captions.at(-1) ?? "", line);
    this.#parseRow = parsePlainRow;
    return parsePlainRow;
  }

  /** Throws if it cannot be a line of text. */
  #hasContent(line: string): boolean {
    if (line.length > MAX_LINE_LENGTH) {
      throw new HashSyntaxError(`it is over the limit of ${MAX_LINE_LENGTH} characters`);
    }
    if (IGNORED.test(line)) return false;
    if (COMMENT.test(line) && !this.#isTableRow(line)) return false;
    if (line.includes("\ufffd") || line.slice(0, 2).includes("\0")) {
      throw new HashSyntaxError("it is not UTF-8 text: save the file as UTF-8, uncompressed");
    }
    return true;
  }

  #isTableRow(line: string): boolean {
    return (this.#parseRow ?? parsePlainRow) !== parsePlainRow && HASH_FIELD.test(line);
  }
}
