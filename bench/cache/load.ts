import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";

export const BROWSER = {
  accept: "*/*",
  "accept-encoding": "gzip, deflate, br, zstd",
  "accept-language": "en-GB,en;q=0.9",
  cookie: "theme=dark; _ga=GA1.1.1234567890.1700000000",
  referer: "https://www.example.com/",
  "user-agent":
    "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36",
};

/** Where each server's last run stopped, so that a short run does not keep to the first files. */
const positions = new Map<string, number>();

/** Has wrk ask for the files in turn, on 16 connections, and gives the number of requests. */
export async function load(
  url: string,
  run: { files: number; extension: string; seconds: number },
) {
  const place = `${url} ${run.files}`;
  const position = positions.get(place) ?? 0;
  const { stdout } = await promisify(execFile)("wrk", [
    ...["--threads=1", "--connections=16", "--timeout=30s", `--duration=${run.seconds}s`],
    ...Object.entries(BROWSER).map(([name, value]) => `--header=${name}: ${value}`),
    ...[`--script=${join(import.meta.dirname, "in-turn.lua")}`, url],
    ...["--", String(run.files), run.extension, String(position)],
  ]);
  assert.doesNotMatch(stdout, /Non-2xx|Socket errors/);
  const requests = Number(/(\d+) requests in/.exec(stdout)?.[1]);
  positions.set(place, position + requests);
  return requests;
}
