import assert from "node:assert/strict";
import { Agent, get, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { startSelvedge } from "@selvedge/testing";
import { cpuMsOf, median, repeat, residentMb } from "../measure.ts";
import { figure, section, target } from "../report.ts";
import {
  ADDRESSES,
  below,
  blocklist,
  FEW,
  newUrl,
  oldPath,
  REDIRECTS,
  redirects,
  unlistedAddress,
} from "./workload.ts";

const ROUNDS = 7;
const WARM_UP_ROUNDS = 2;
const REQUESTS = 1500;
const ADDITIONS = 21;

const agent = new Agent({ keepAlive: true });

async function start(addresses: number, pages: number) {
  const edge = await startSelvedge({
    processes: ["analytics"],
    config: { client_ip_header: "x-client" },
  });
  const account = `/accounts/${edge.accountId}`;
  const call = async (method: string, path: string, body: unknown) => {
    const reply = await edge.api(method, path, body);
    assert.equal(reply.status, 200, JSON.stringify(reply.body));
    return reply.result;
  };
  const fill = async (name: string, kind: string, items: unknown) => {
    const { id } = await call("POST", `${account}/rules/lists`, { name, kind });
    const path = `${account}/rules/lists/${id}/items`;
    return { path, ms: await cpuMsOf(() => call("PUT", path, items), edge.processes.api.pid) };
  };
  const ranges = blocklist(addresses);
  const blocked = await fill(
    "blocked",
    "ip",
    ranges.map((range, n) => `${range} ; SBL${n}`).join("\n"),
  );
  const moved = await fill("moved", "redirect", redirects(pages, "127.0.0.1"));
  await call("PUT", "Z/rulesets/phases/http_request_firewall_custom/entrypoint", {
    rules: [{ action: "block", expression: "ip.src in $blocked" }],
  });
  await call("PUT", `${account}/rulesets/phases/http_request_redirect/entrypoint`, {
    rules: [
      {
        action: "redirect",
        expression: "http.request.full_uri in $moved",
        action_parameters: { from_list: { name: "moved", key: "http.request.full_uri" } },
      },
    ],
  });

  async function visit(ip: string, page: number) {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      get(edge.url + oldPath(page), { agent, headers: { "x-client": ip } }, resolve).on(
        "error",
        reject,
      );
    });
    await text(response);
    return response.headers.location ?? response.statusCode;
  }
  const expectBlocked = async (ip: string) => assert.equal(await visit(ip, 0), 403);
  const expectRedirect = async (page = below(pages)) =>
    assert.equal(await visit(unlistedAddress(), page), newUrl(page));

  return {
    edge,
    importMs: { blocked: blocked.ms, moved: moved.ms },
    async microsecondsPerRequest() {
      const load = () => repeat(REQUESTS, 8, () => expectRedirect());
      return (1000 * (await cpuMsOf(load, edge.processes.edge.pid))) / REQUESTS;
    },
    async msToBlock(ip: string) {
      const add = () => call("POST", blocked.path, [{ ip }]).then(() => expectBlocked(ip));
      return cpuMsOf(add, edge.processes.edge.pid, edge.processes.api.pid);
    },
    async coldStart() {
      await edge.restart();
      const { edge: gateway, api } = edge.processes;
      const first = () => expectBlocked(ranges.at(-1) ?? "");
      const ms = await cpuMsOf(first, gateway.pid, api.pid);
      await expectRedirect(pages - 1);
      return { ms, mb: residentMb(gateway.pid) };
    },
  };
}

export async function throughGateway(): Promise<void> {
  const few = await start(FEW, FEW);
  const many = await start(ADDRESSES, REDIRECTS);
  try {
    section("CPU of the API for an import");
    figure("500,000 addresses with comments, as text", many.importMs.blocked / 1000, "s");
    figure("100,000 redirects, as JSON", many.importMs.moved / 1000, "s");

    // Both at the same time, so that both meet the same noise.
    const rounds = [];
    for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      const pair = await Promise.all([few.microsecondsPerRequest(), many.microsecondsPerRequest()]);
      if (round >= 0) rounds.push(pair);
    }
    section("CPU of the gateway for a request that passes the blocklist and is redirected");
    figure("100 items in each list", median(rounds.map(([short]) => short)), "µs");
    target("500,000 and 100,000", median(rounds.map(([short, long]) => long / short)), {
      atMost: 1.2,
    });

    // The API removes old indexes two seconds after a write.
    await setTimeout(2500);
    const additions = [];
    for (let n = 0; n < ADDITIONS; n++) {
      const ip = `203.0.113.${n}`;
      additions.push([await few.msToBlock(ip), await many.msToBlock(ip)] as const);
    }
    section("CPU of the API and the gateway to add one address and block it");
    figure("to 100", median(additions.map(([short]) => short)), "ms");
    target("to 500,000", median(additions.map(([short, long]) => long / short)), { atMost: 1.5 });

    section("The first request after a restart");
    for (const [name, site] of [
      ["100 items in each list", few],
      ["500,000 and 100,000", many],
    ] as const) {
      const { ms, mb } = await site.coldStart();
      figure(`${name}: CPU`, ms, "ms");
      figure(`${name}: the gateway's memory`, mb, "MB");
    }
  } finally {
    agent.destroy();
    await Promise.all([few.edge.stop(), many.edge.stop()]);
  }
}
