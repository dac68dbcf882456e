import { existsSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { createRequire } from "node:module";
import { buffer } from "node:stream/consumers";
import { startOrigin } from "@selvedge/testing";

const INSTALL =
  "pnpm --dir workers/analytics/tests/chdb install --ignore-workspace --ignore-scripts";

interface Engine {
  query(sql: string, format?: string): string;
  cleanup(): void;
}

const CHDB = new URL("../chdb/", import.meta.url);

export const hasChdb = () => existsSync(new URL("node_modules/chdb", CHDB));

function openEngine(): Engine {
  try {
    return new (createRequire(CHDB)("chdb").Session)();
  } catch (cause) {
    throw new Error(`These tests need ClickHouse. Set CLICKHOUSE_URL, or run: ${INSTALL}`, {
      cause,
    });
  }
}

const literal = (text: string) => `'${text.replace(/[\\']/g, "\\$&")}'`;

/** Does for one request what ClickHouse's HTTP interface does. */
async function execute(
  engine: Engine,
  request: IncomingMessage,
  body: Buffer<ArrayBuffer>,
): Promise<string> {
  const fields = new Map(new URL(request.url ?? "", "http://clickhouse").searchParams);
  const type = request.headers["content-type"] ?? "";
  const isForm = type.startsWith("multipart/");
  if (isForm) {
    for (const [name, value] of await new Response(body, {
      headers: { "content-type": type },
    }).formData())
      fields.set(name, String(value));
  }
  const sql = [fields.get("query"), !isForm && body.toString()].filter(Boolean).join("\n");
  for (const name of ["query", "query_id", "wait_end_of_query"]) fields.delete(name);
  try {
    for (const [name, value] of fields) engine.query(`SET ${name} = ${literal(value)}`);
    return engine.query(sql, /FORMAT (\w+)\s*$/.exec(sql)?.[1]);
  } finally {
    for (const name of fields.keys())
      if (!name.startsWith("param_")) engine.query(`SET ${name} = DEFAULT`);
  }
}

async function forward(
  url: string,
  request: IncomingMessage,
  body: Buffer<ArrayBuffer>,
): Promise<string> {
  const target = new URL(request.url ?? "", url);
  const headers = {
    "content-type": request.headers["content-type"] ?? "text/plain",
    authorization: request.headers.authorization ?? "",
  };
  const response = await fetch(target, { method: "POST", headers, body });
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

export type TestClickHouse = Awaited<ReturnType<typeof startClickHouse>>;

/**
 * ClickHouse over HTTP, behind a switch for faults. It is the embedded engine, chdb, unless
 * CLICKHOUSE_URL names a server (with CLICKHOUSE_USER and CLICKHOUSE_PASSWORD).
 */
export async function startClickHouse() {
  const {
    CLICKHOUSE_URL,
    CLICKHOUSE_USER = "default",
    CLICKHOUSE_PASSWORD = "embedded-secret",
  } = process.env;
  const backend = CLICKHOUSE_URL ?? openEngine();
  const authorization = `Basic ${btoa(`${CLICKHOUSE_USER}:${CLICKHOUSE_PASSWORD}`)}`;
  const state = {
    fault: "none" as "none" | "down" | "lose-insert-replies",
    lostReplies: 0,
    statements: [] as string[],
  };

  const server = await startOrigin(async (request, response) => {
    const body = await buffer(request);
    if (state.fault === "down") return void response.destroy();
    try {
      if (request.headers.authorization !== authorization)
        throw new Error("Code: 516. DB::Exception: Authentication failed. (AUTHENTICATION_FAILED)");
      const isInsert = request.url?.includes("INSERT");
      if (!isInsert) state.statements.push(body.toString());
      const result = await (typeof backend === "string"
        ? forward(backend, request, body)
        : execute(backend, request, body));
      if (!isInsert || state.fault === "none") return void response.end(result);
      state.lostReplies++;
      response.destroy();
    } catch (error) {
      response.writeHead(500).end((error as Error).message);
    }
  });

  async function run(sql: string): Promise<string> {
    const response = await fetch(server.url, {
      method: "POST",
      headers: { authorization },
      body: sql,
    });
    if (!response.ok) throw new Error(await response.text());
    return (await response.text()).trim();
  }

  const database = `selvedge_test_${crypto.randomUUID().slice(0, 8)}`;
  return {
    options: {
      url: server.url,
      database,
      username: CLICKHOUSE_USER,
      password: CLICKHOUSE_PASSWORD,
    },
    state,
    run,
    async stop() {
      state.fault = "none";
      await run(`DROP DATABASE IF EXISTS ${database}`);
      await server.close();
      if (typeof backend !== "string") backend.cleanup();
    },
  };
}
