import { expect, onTestFinished, test } from "vitest";
import { WorkerdProcess } from "../src/runtime/workerd-process.ts";

const worker = {
  modules: [{ name: "index.js", esModule: "export default { fetch: () => new Response('up') }" }],
  compatibilityDate: "2026-12-01",
};

test("a start straight after a stop is not taken for a crash", async () => {
  const workerd = new WorkerdProcess({
    async configure() {
      // Reading bundles takes a while, and the old process's pipes close meanwhile.
      await new Promise((resolve) => setTimeout(resolve, 50));
      return {
        services: [{ name: "main", worker }],
        sockets: [{ name: "http", address: "127.0.0.1:0", service: { name: "main" }, http: {} }],
      };
    },
    onLog() {},
  });
  onTestFinished(() => workerd.stop());
  const crashes = [];
  workerd.on("crash", (cause) => crashes.push(cause));
  await workerd.start();
  await workerd.stop();
  await workerd.start();
  expect(await (await fetch(`http://127.0.0.1:${workerd.port}`)).text()).toBe("up");
  expect(crashes).toEqual([]);
});
