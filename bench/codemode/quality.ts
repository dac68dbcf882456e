import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Archive, describeOperation } from "@selvedge/openapi-index";
import { compile } from "@selvedge/openapi-index/compile";
import type { TestSelvedge } from "@selvedge/testing";
import { getEncoding } from "js-tiktoken";
import type { Agent } from "../../workers/mcp/tests/agent.ts";
import { median } from "../measure.ts";
import { figure, section, target } from "../report.ts";
import { DOCUMENTS, expand, readDocument } from "./documents.ts";

const o200k = getEncoding("o200k_base");
const tokens = (text: string) => o200k.encode(text).length;

/** Stripe's operations expand to gigabytes. Counting only this much understates the saving. */
const MAX_EXPANDED_LENGTH = 30_000;

export async function measureToolCost({ client }: Agent): Promise<void> {
  section("Context, with four APIs and five MCP servers");
  const { tools } = await client.listTools();
  const cost = tokens(JSON.stringify({ tools })) + tokens(client.getInstructions() ?? "");
  target("tools/list and instructions, o200k", cost, { atMost: 900 }, "tokens");
}

export async function measureDescribe(selvedge: TestSelvedge): Promise<void> {
  section("spec.describe as a share of the expanded operation's tokens, at the median");
  const documents = [
    ...DOCUMENTS.map((name) => [name, JSON.parse(readDocument(name))]),
    ["edge", (await selvedge.api("GET", "/openapi.json")).body],
  ];
  const all = documents.flatMap(([name, document]) => {
    const archive = new Archive(compile(document).archive);
    const shares = archive.operations.map(
      (operation) =>
        (100 * tokens(describeOperation(archive, operation))) /
        tokens(expand(archive.definition(operation), MAX_EXPANDED_LENGTH)),
    );
    figure(`${name}, ${shares.length} operations`, median(shares), "%");
    return shares;
  });
  target("All operations", median(all), { atMost: 20 }, "%");
}

/** Parameter names differ between editions of a document, and make no operation another. */
const shape = (operation: string) => operation.replace(/\{.*?\}/g, "{}");

async function topFiveRate(agent: Agent, file: string, together: boolean): Promise<number> {
  const [, ...lines] = readFileSync(join(import.meta.dirname, file), "utf8")
    .trim()
    .split("\n");
  let found = 0;
  for (const [api, task, answers = ""] of lines.map((line) => line.split("\t"))) {
    const search = together ? "searchAll" : `specs.${api}.search`;
    const hits: Record<string, string>[] = await agent.find(
      `${search}(${JSON.stringify(task)}, 5)`,
    );
    const right = answers.split("; ").map(shape);
    const isRight = (hit: Record<string, string>) =>
      (hit.api ?? api) === api && right.includes(shape(`${hit.method} ${hit.path}`));
    if (hits.some(isRight)) found++;
    else if (!together) console.log(`    not found in ${api}: ${task}`);
  }
  return (100 * found) / lines.length;
}

export async function measureSearch(agent: Agent): Promise<void> {
  section("Tasks in plain words with a right operation in the top five (model-labelled)");
  const rate = (file: string, together = false) => topFiveRate(agent, file, together);
  target(
    "60 tasks written before the ranking, in their own API",
    await rate("search-tasks.tsv"),
    { atLeast: 90 },
    "%",
  );
  figure(
    "The same through searchAll, with no API named",
    await rate("search-tasks.tsv", true),
    "%",
  );
  figure("36 tasks used for tuning", await rate("tuning-tasks.tsv"), "%");
  figure("30 tasks whose misses never guided a change", await rate("unseen-tasks.tsv"), "%");
}
