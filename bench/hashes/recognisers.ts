/** The ways of recognising a picture that the benchmark compares. */
import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { hashToList, hashToMatch, joinHashes, MAX_THRESHOLD } from "@selvedge/hash-match";
import { loadKernel } from "@selvedge/hash-match/node";
import { ImagePipeline } from "@selvedge/image-pipeline";
import { loadModules } from "@selvedge/image-pipeline/node";
import { temporaryFolder } from "@selvedge/testing";

/** What one method makes of one file. */
export interface Signature {
  /** The file as a query. */
  query: Uint8Array;
  /** With the file listed, the distance to each of `queries`. */
  distancesTo(queries: Uint8Array[]): number[];
}

export interface Recognisers {
  /** By the name of the method. Null if the file is unfit to list. */
  signaturesOf(file: Uint8Array, isListed: boolean): Promise<Record<string, Signature> | null>;
  close(): Promise<void>;
}

export const OURS = "Selvedge";
export const OURS_ALONE = "no stored variants";

/** Selvedge, and also PDQ and pHash if there is a `python` to run them. */
export function openRecognisers(python: string | undefined): Recognisers {
  const [pipeline, kernel] = [new ImagePipeline(loadModules()), loadKernel()];
  const peers = python === undefined ? undefined : openPeers(python);
  return {
    async signaturesOf(file, isListed) {
      const thumbnails = { pixels: pipeline.thumbnail(file), ...pipeline.previews(file) };
      const listed = isListed ? hashToList(thumbnails) : undefined;
      if (listed === null) return null;
      const query = joinHashes(hashToMatch(thumbnails).map(({ hash }) => hash));
      const ours = (stored: Uint8Array[]): Signature => ({
        query,
        distancesTo(queries) {
          const index = kernel.createIndex();
          index.append(joinHashes(stored));
          const distances = queries.map((hashes) => {
            const found = index.nearest(hashes, MAX_THRESHOLD);
            return Math.sqrt(Math.min(...found.map((it) => it?.squaredDistance ?? Infinity)));
          });
          index.dispose();
          return distances;
        },
      });
      return {
        [OURS]: ours(listed ? [listed.hash, listed.variants] : []),
        [OURS_ALONE]: ours(listed ? [listed.hash] : []),
        ...(await peers?.signaturesOf(file)),
      };
    },
    close: async () => peers?.close(),
  };
}

function openPeers(python: string) {
  const folder = temporaryFolder();
  const path = join(folder.path, "image");
  const script = join(import.meta.dirname, "peers.py");
  const child = spawn(python, [script], { stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    async signaturesOf(file: Uint8Array) {
      writeFileSync(path, file);
      child.stdin.write(`${path}\n`);
      const { value, done } = await lines.next();
      if (done) throw new Error(`${python} could not run ${script}`);
      const [phash = "", ...pdq] = value.split(" ");
      return { PDQ: hamming(pdq), pHash: hamming([phash]) };
    },
    close() {
      child.stdin.end();
      return folder.remove();
    },
  };
}

/** The first of `hashes` is listed, and all of them are looked up. */
function hamming(hashes: string[]): Signature {
  const query = Buffer.from(hashes.join(""), "hex");
  const length = query.length / hashes.length;
  const distance = (other: Uint8Array, start: number) => {
    let bits = 0;
    for (let at = 0; at < length; at++) {
      for (let rest = (query[at] ?? 0) ^ (other[start + at] ?? 0); rest; rest &= rest - 1) bits++;
    }
    return bits;
  };
  const nearest = (other: Uint8Array) =>
    Math.min(...hashes.map((_, at) => distance(other, at * length)));
  return { query, distancesTo: (queries) => queries.map(nearest) };
}
