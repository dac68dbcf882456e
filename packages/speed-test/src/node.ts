/**
 * Gives `@cloudflare/speedtest`, which is written for browsers, the little that Node lacks, and
 * mutes its log of every sample. Call it once, in a process that prints through `process.stdout`.
 */
export function emulateBrowser(origin: string): void {
  Object.assign(globalThis, { window: { location: { origin } } });
  Object.defineProperty(PerformanceResourceTiming.prototype, "nextHopProtocol", { value: "" });
  console.log = console.warn = () => {};
}
