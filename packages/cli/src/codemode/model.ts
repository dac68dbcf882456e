import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { distil } from "@selvedge/openapi-index/distil";

/** all-MiniLM-L6-v2, under Apache-2.0, as converted to ONNX. */
const HUB_MODEL = "Xenova/all-MiniLM-L6-v2";
const HUB_FILES = {
  "vocab.txt": "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
  "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
};
const DOWNLOAD_MS = 600_000;
const BATCH = 64;

export async function download(file: keyof typeof HUB_FILES): Promise<Buffer> {
  const url = `${process.env.HF_ENDPOINT ?? "https://huggingface.co"}/${HUB_MODEL}/resolve/main/${file}`;
  const response = await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_MS) });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  const bytes = Buffer.from(await response.arrayBuffer());
  if (hash("sha256", bytes) !== HUB_FILES[file]) throw new Error(`${url} is not the file expected`);
  return bytes;
}

function readModel(folder: string): Promise<Buffer> {
  const names = [
    "onnx/model_quantized.onnx",
    "model_quantized.onnx",
    "onnx/model.onnx",
    "model.onnx",
  ];
  const file = names.map((name) => join(folder, name)).find(existsSync);
  return file
    ? readFile(file)
    : Promise.reject(new Error(`${folder} has none of ${names.join(", ")}`));
}

/** Distils a lexicon from the BERT sentence model in `folder`, or else from the hub's. */
export async function makeLexicon(folder?: string): Promise<Uint8Array> {
  const [vocabulary, model] = await Promise.all(
    folder
      ? [readFile(join(folder, "vocab.txt")), readModel(folder)]
      : [download("vocab.txt"), download("onnx/model_quantized.onnx")],
  );
  const tokens = String(vocabulary).split(/\r?\n/);
  const ids = new Map(tokens.map((token, id) => [token, id]));
  const { env, InferenceSession, Tensor } = await import("onnxruntime-web");
  env.wasm.numThreads = 1;
  const session = await InferenceSession.create(model as Buffer);

  async function embedBatch(words: string[]): Promise<Float32Array[]> {
    const sentences = words.flatMap((word) => ["[CLS]", word, "[SEP]"]);
    const tensor = (numberOf: (token: string) => number) =>
      new Tensor(
        "int64",
        BigInt64Array.from(sentences, (token) => BigInt(numberOf(token))),
        [words.length, 3],
      );
    const { last_hidden_state } = await session.run({
      input_ids: tensor((token) => ids.get(token) ?? 0),
      attention_mask: tensor(() => 1),
      token_type_ids: tensor(() => 0),
    });
    const states = last_hidden_state?.data as Float32Array;
    const width = states.length / sentences.length;
    // A sentence's vector is the mean of its tokens', and only its direction counts.
    const sumAt = (at: number) =>
      (states[at] ?? 0) + (states[at + width] ?? 0) + (states[at + 2 * width] ?? 0);
    return words.map((_, row) =>
      new Float32Array(width).map((_, column) => sumAt(3 * row * width + column)),
    );
  }

  return distil(tokens, async (words) => {
    const vectors = [];
    for (let at = 0; at < words.length; at += BATCH) {
      vectors.push(...(await embedBatch(words.slice(at, at + BATCH))));
      // Lets the process hear that it should end.
      await setImmediate();
    }
    return vectors;
  });
}
