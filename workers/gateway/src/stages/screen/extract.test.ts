import { expect, it } from "vitest";
import { FormExtractor } from "./extract.ts";

const gif = (name: string) => `GIF89a ${name} ${"\n--bb\n--b-x\r\n".repeat(8)}.`;
const FORM = [
  "--b\r\nContent-Disposition: form-data; name=a\r\n\r\nGIF is a format\r\n",
  `--b\r\nContent-Type: text/plain\r\n\r\n${gif("strict")}\r\n`,
  `--b \n\n${gif("sloppy")}\n`,
  "--b\r\n\r\nGIF89a\n--b--\r\n",
].join("");

it("a form gives the same images wherever its chunks end", () => {
  const bytes = new TextEncoder().encode(FORM);
  for (let size = 1; size <= bytes.length; size++) {
    const extractor = new FormExtractor("b");
    const found = [];
    for (let at = 0; at < bytes.length; at += size) {
      found.push(...extractor.push(bytes.subarray(at, at + size)));
    }
    found.push(...extractor.push(undefined));
    const texts = found.map((image) => new TextDecoder().decode(image as Uint8Array).trimEnd());
    expect(texts).toEqual([gif("strict"), gif("sloppy"), "GIF89a"]);
  }
});
