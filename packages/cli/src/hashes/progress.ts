const WIDTH = 30;

/** A bar on one line of a terminal. It draws nothing when output goes to a file or a pipe. */
export class ProgressBar {
  readonly #total: number;
  readonly #out: NodeJS.WriteStream;

  constructor(total: number, out: NodeJS.WriteStream = process.stderr) {
    this.#total = total;
    this.#out = out;
  }

  show(done: number, note: string): void {
    if (!this.#out.isTTY) return;
    const share = Math.min(1, done / (this.#total || 1));
    const bar = "█".repeat(Math.round(share * WIDTH)).padEnd(WIDTH, "░");
    this.#out.write(`\r${bar} ${String(Math.floor(share * 100)).padStart(3)}%  ${note}\x1b[K`);
  }

  clear(): void {
    if (this.#out.isTTY) this.#out.write("\r\x1b[K");
  }
}
