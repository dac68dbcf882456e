import { newId } from "@selvedge/platform/id";
import { z } from "zod";
import type { FindList } from "../compile/compile.ts";
import { parseIpRange } from "../match/ip.ts";
import { createList, type List, type ListKind } from "../match/list.ts";
import { Refusal } from "../refusal.ts";

export const MAX_LISTS = 100;
/** Items in all lists together. Every gateway isolate holds them. */
export const MAX_LIST_ITEMS = 10_000;

const HOSTNAME = /^(?=.{1,253}$)(?:\*\.)?(?:[a-z\d_-]+\.)*[a-z\d_-]+$/;

export const listKindSchema = z.enum(["ip", "asn", "hostname"], {
  error: ({ input }) =>
    `${input ? `The kind ${JSON.stringify(input)} is not supported` : "Required"}; use ip, asn or hostname`,
});

export const itemInputSchema = z.strictObject({
  ip: z.string().max(64).optional().describe("An address or a CIDR range"),
  asn: z.int().min(0).max(0xffff_ffff).optional(),
  hostname: z.strictObject({ url_hostname: z.string().max(300) }).optional(),
  comment: z.string().max(500).optional(),
  // Accepted and ignored, so that items that were read can be sent back.
  id: z.string().optional().meta({ readOnly: true }),
  created_on: z.string().optional().meta({ readOnly: true }),
  modified_on: z.string().optional().meta({ readOnly: true }),
});

export type ItemInput = z.infer<typeof itemInputSchema>;

export interface NamedList {
  id: string;
  name: string;
  kind: ListKind;
  description: string;
  created_on: string;
  modified_on: string;
}

export interface ListItem {
  id: string;
  value: string;
  comment?: string;
  /** When it was last written, in milliseconds since the epoch. */
  at: number;
}

/** By the list's ID. */
export type ListItems = Record<string, ListItem[]>;

/** Adds items. One whose value is present already replaces it, and keeps its ID. */
export function withItems(
  present: readonly ListItem[],
  inputs: readonly ItemInput[],
  kind: ListKind,
  now: number,
): ListItem[] {
  const items = new Map(present.map((item) => [item.value, item]));
  for (const [index, input] of inputs.entries()) {
    const value = itemValue(input, kind, index);
    items.set(value, {
      id: items.get(value)?.id ?? newId(),
      value,
      comment: input.comment,
      at: now,
    });
  }
  return [...items.values()];
}

/** An item as the API shows it. */
export function describeItem({ id, value, comment, at }: ListItem, kind: ListKind): ItemInput {
  const time = new Date(at).toISOString();
  const content = { ip: value, asn: Number(value), hostname: { url_hostname: value } }[kind];
  return { id, [kind]: content, comment, created_on: time, modified_on: time };
}

/** Looks lists up by name, building each at most once. Without `items`, they are all empty. */
export function listFinder(lists: readonly NamedList[], items: ListItems = {}): FindList {
  const built = new Map<string, List>();
  return (name) => {
    const list = lists.find((candidate) => candidate.name === name);
    if (list && !built.has(name)) {
      const values = (items[list.id] ?? []).map(({ value }) => value);
      built.set(name, createList(list.kind, values));
    }
    return built.get(name);
  };
}

function itemValue(input: ItemInput, kind: ListKind, index: number): string {
  const refuse = (message: string) => new Refusal("invalid", message, [index, kind]);
  const given = {
    ip: input.ip,
    asn: input.asn?.toString(),
    hostname: input.hostname?.url_hostname,
  };
  const value = given[kind]?.trim().toLowerCase();
  if (value === undefined || Object.values(given).filter((each) => each !== undefined).length > 1) {
    throw refuse(`An item of this list has \`${kind}\` and no other value`);
  }
  if (kind === "ip" && !parseIpRange(value)) {
    throw refuse(`${JSON.stringify(value)} is not an IP address or CIDR range`);
  }
  if (kind === "hostname" && !HOSTNAME.test(value)) {
    throw refuse(
      `${JSON.stringify(value)} is not a host name such as example.com or *.example.com`,
    );
  }
  return value;
}
