import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { temporaryFolder } from "@selvedge/testing";
import { expect, onTestFinished, test } from "vitest";
import { startLimitingProxy } from "./limiting-proxy.ts";

test("when a gateway closes a connection as it is reused, a GET is sent again and a POST is not", async () => {
  const folder = temporaryFolder();
  const gatewaySocket = join(folder.path, "gateway.sock");
  const used = new WeakSet();
  const gateway = createServer(({ socket }, response) => {
    if (used.has(socket)) return socket.destroy();
    used.add(socket);
    response.end("page");
  });
  await once(gateway.listen(gatewaySocket), "listening");
  const project = { config: { host: "127.0.0.1", port: 0 } };
  const proxy = await startLimitingProxy({ project, gatewaySocket, descriptors: 64, onLog() {} });
  onTestFinished(async () => {
    await proxy.stop(Promise.resolve());
    gateway.close();
    await folder.remove();
  });

  const replies = [];
  for (const method of ["GET", "GET", "POST"]) {
    const response = await fetch(`http://127.0.0.1:${proxy.port}/`, { method });
    replies.push(`${response.status} ${await response.text()}`);
  }
  expect(replies).toEqual(["200 page", "200 page", "502 "]);
});
