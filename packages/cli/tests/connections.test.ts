import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { startOrigin, startSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { exchange, install, send } from "./support.ts";

let origin;
let edge;
const uploads = [];
let stream;

beforeAll(async () => {
  origin = await startOrigin((request, response) => {
    if (request.method === "POST") {
      request.on("close", () => uploads.push(request.complete)).resume();
      return request.on("end", () => response.end("taken"));
    }
    if (request.url === "/who") return response.end(request.headers["x-real-ip"]);
    response.write("begun", () => {
      if (request.url === "/cut") response.destroy();
      else if (request.url === "/stream") stream = response;
      else response.end(", ended");
    });
  });
  const config = { body_idle_seconds: 2 };
  edge = await startSelvedge({ origin: origin.url, processes: [], config });
});
afterAll(() => Promise.all([edge.stop(), origin.close()]));

const head = (line, ...fields) => [line, "Host: localhost", ...fields, "", ""].join("\r\n");

test("a body that stalls gets 408, at the origin or the API, and is never taken as whole", async () => {
  const replies = await Promise.all([
    exchange(edge.url, `${head("POST /a HTTP/1.1", "Content-Length: 10")}half`),
    exchange(edge.url, `${head("POST /b HTTP/1.1", "Transfer-Encoding: chunked")}4\r\nhalf\r\n`),
    exchange(edge.url, `${head("POST /__up HTTP/1.1", "Content-Length: 10")}half`),
    exchange(
      edge.url,
      head(
        "POST /client/v4/user/tokens HTTP/1.1",
        `Authorization: Bearer ${edge.token}`,
        "Content-Length: 10",
      ),
    ),
  ]);
  for (const { text } of replies) expect(text).toMatch(/^HTTP\/1.1 408 /);
  expect(uploads).not.toContain(true);
});

test("a slow body that keeps coming is served", async () => {
  async function* body() {
    for (let piece = 0; piece < 12; piece++) yield await sleep(250, Buffer.from("x"));
  }
  const response = await fetch(edge.url, { method: "POST", body: body(), duplex: "half" });
  expect(await response.text()).toBe("taken");
});

test("HTTP/1.0 gets a length with a whole body, and 502 for a cut one", async () => {
  const ask = async (path) => (await exchange(edge.url, head(`GET ${path} HTTP/1.0`))).text;
  await expect.poll(() => ask("/whole")).toMatch(/content-length: 12\r\n.*begun, ended$/is);
  await expect.poll(() => ask("/cut")).toMatch(/^HTTP\/1.0 502 /);
});

test("a stream still reaches such a client before it ends", async () => {
  const socket = connect(Number(new URL(edge.url).port), "127.0.0.1");
  let received = "";
  socket.on("data", (chunk) => (received += chunk)).write(head("GET /stream HTTP/1.0"));
  await expect.poll(() => received).toMatch(/begun$/);
  stream.end(", ended");
  await once(socket, "close");
  expect(received).toMatch(/begun, ended$/);
});

test("under ulimit -n 1024, 1,500 connections crash nothing", async () => {
  const server = await install({ origin: origin.url }).start('ulimit -n 1024; exec "$@"');
  const port = Number(new URL(server.url).port);
  const sockets = Array.from({ length: 1_500 }, () => connect(port, "127.0.0.1"));
  const outcomes = sockets.map((socket) => {
    socket.on("error", () => {}).write(head("GET /who HTTP/1.1"));
    return new Promise((resolve) => {
      socket.on("data", (reply) => resolve(`${reply}`.split(" ")[1]));
      socket.on("close", () => resolve("refused"));
    });
  });
  const counts = Object.groupBy(await Promise.all(outcomes), String);
  for (const socket of sockets) socket.destroy();
  expect(["200", "refused"], server.output()).toEqual(expect.arrayContaining(Object.keys(counts)));
  expect(counts[200].length).toBeGreaterThan(300);

  const headers = { "x-selvedge-peer": '{"clientIp":"192.0.2.1:1"}' };
  const who = () => send(`${server.url}/who`, { headers, localAddress: "127.0.0.9" });
  await expect.poll(async () => (await who()).text).toBe("127.0.0.9");
  expect(server.output()).not.toContain("process.restarting");
  expect(await server.stop()).toBe(0);
});
