/**
 * Gives `@cloudflare/speedtest`, which is written for browsers, the little that Node lacks, and
 * mutes its log of every sample. Call it once, in a process that prints through `process.stdout`.
 */
export function emulateBrowser(origin: string): void {
  Object.assign(globalThis, { window: { location: { origin } } });
  Object.defineProperty(PerformanceResourceTiming.prototype, "nextHopProtocol", { value: "" });
  // With the request's clock running, Node would encode a string body, and copy it in case of a
  // redirect. Both read as a slower link.
  const nodeFetch = fetch;
  globalThis.fetch = (url, init) =>
    typeof init?.body === "string"
      ? nodeFetch(url, { ...init, body: Buffer.from(init.body), redirect: "error", window: null })
      : nodeFetch(url, init);
  console.log = console.warn = () => {};
}
