import assert from "node:assert/strict";
import { compileFilter, Facts, type RequestFacts } from "@selvedge/rules";
import { checkItem, type Entry, type ListKind, openList, packList } from "@selvedge/rules/lists";
import { cpuMsOf, interleave } from "../measure.ts";
import { figure, section, target } from "../report.ts";
import {
  ADDRESSES,
  below,
  blocklist,
  FEW,
  oldPath,
  REDIRECTS,
  redirects,
  unlistedAddress,
} from "./workload.ts";

const REQUESTS = 50_000;
const ROUNDS = 15;
const BASE = {
  method: "GET",
  url: new URL("https://example.com/"),
  headers: new Headers(),
  ip: "::1",
  time: 0,
};

/** Both sizes are packed, though a list as short as `FEW` would not be, so that only size differs. */
function packed(kind: ListKind, items: unknown[]) {
  const entries = new Map(
    items.map((item) => checkItem(item, kind).slice(0, 2) as unknown as Entry),
  );
  const index = packList(kind, [...entries].sort(([a], [b]) => (a < b ? -1 : 1)).values());
  return { list: openList(kind, { added: [] }, index), bytes: index.length };
}

interface Workload {
  kind: ListKind;
  expression: string;
  items: unknown[];
  /** A request that one of the first `size` items matches, and one that none does. */
  listed(size: number): Partial<RequestFacts>;
  unlisted(): Partial<RequestFacts>;
}

async function compare(title: string, { kind, expression, items, ...request }: Workload) {
  section(title);
  const few = packed(kind, items.slice(0, FEW));
  const many = packed(kind, items);
  figure("the index of the long list", many.bytes / 1e6, "MB");
  for (const isListed of [false, true]) {
    const contender = ({ list }: typeof few, size: number) => {
      const { matches } = compileFilter(expression, { list: () => list });
      const requests = Array.from({ length: REQUESTS }, () => ({
        ...BASE,
        ...(isListed ? request.listed(size) : request.unlisted()),
      }));
      const run = () => {
        for (const each of requests) assert.equal(matches(new Facts(each)), isListed);
      };
      return async () => (1e6 * (await cpuMsOf(run))) / REQUESTS;
    };
    const ns = await interleave(ROUNDS, {
      few: contender(few, FEW),
      many: contender(many, items.length),
    });
    const what = isListed ? "listed" : "not listed";
    figure(`${what}, among ${FEW}`, ns.few, "ns");
    target(`${what}, among ${items.length.toLocaleString("en-US")}`, ns.many / ns.few, {
      atMost: 1.2,
    });
  }
}

/** One evaluation of the rule, on requests that are spread evenly over the whole list. */
export async function lookups(): Promise<void> {
  const ranges = blocklist(ADDRESSES);
  await compare("ip.src in $list", {
    kind: "ip",
    expression: "ip.src in $list",
    items: ranges.map((ip) => ({ ip })),
    listed: (size) => ({ ip: ranges[below(size)]?.split("/")[0]?.split(".").join(".") }),
    unlisted: () => ({ ip: unlistedAddress() }),
  });
  const asking = (n: number) => ({ url: new URL(`https://www.example.com${oldPath(n)}`) });
  await compare("http.request.full_uri in $list", {
    kind: "redirect",
    expression: "http.request.full_uri in $list",
    items: redirects(REDIRECTS, "www.example.com"),
    listed: (size) => asking(below(size)),
    unlisted: () => asking(REDIRECTS + below(REDIRECTS)),
  });
}
