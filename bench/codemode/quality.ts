import { Archive, describeOperation, rank } from "@selvedge/openapi-index";
import { compile } from "@selvedge/openapi-index/compile";
import type { TestSelvedge } from "@selvedge/testing";
import { getEncoding } from "js-tiktoken";
import type { Agent } from "../../workers/mcp/tests/agent.ts";
import { median } from "../measure.ts";
import { figure, section, target } from "../report.ts";
import { DOCUMENTS, expand, readDocument } from "./documents.ts";
import { readTasks } from "./tasks.ts";

const o200k = getEncoding("o200k_base");
const tokens = (text: string) => o200k.encode(text).length;

/** Stripe's operations expand to gigabytes. Counting only this much understates the saving. */
const MAX_EXPANDED_LENGTH = 30_000;

export async function measureToolCost({ client }: Agent): Promise<void> {
  section("Context, with four APIs and five MCP servers");
  const { tools } = await client.listTools();
  const cost = tokens(JSON.stringify({ tools })) + tokens(client.getInstructions() ?? "");
  target("tools/list and instructions, o200k", cost, { atMost: 700 }, "tokens");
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

export async function measureSearch(selvedge: TestSelvedge): Promise<void> {
  const { body } = await selvedge.api("GET", "/openapi.json");
  for (const file of ["held-out-tasks.tsv", "tuning-tasks.tsv"]) {
    const tasks = await readTasks(file, body);
    section(`A right operation for ${tasks.length} tasks in ${file} (model-labelled)`);
    for (const [label, limit, atLeast] of [
      ["First", 1, 60],
      ["In the first five", 5, 85],
    ] as const) {
      const rate = (mode: "byWords" | "byMeaning") =>
        (100 * tasks.filter((task) => rank([task[mode]], task.text, limit).includes(true)).length) /
        tasks.length;
      target(label, rate("byMeaning"), { atLeast }, "%");
      figure(`${label}, by words alone`, rate("byWords"), "%");
    }
  }
}
