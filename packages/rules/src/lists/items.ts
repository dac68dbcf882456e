import { z } from "zod";
import { parseIp } from "../match/ip.ts";
import { Refusal } from "../refusal.ts";
import { LIST_KINDS, type ListKind } from "./list.ts";
import { keysHolding, networkKey } from "./networks.ts";
import {
  checkRedirect,
  describeRedirect,
  listedRedirectSchema,
  redirectValue,
} from "./redirect-item.ts";

export const HOSTNAME = /^(?=.{1,253}$)(?:\*\.)?(?:[a-z\d_-]+\.)*[a-z\d_-]+$/;

export const listKindSchema = z.enum(LIST_KINDS, {
  error: ({ input }) =>
    `${input ? `The kind ${JSON.stringify(input)} is not supported` : "Required"}; use ${LIST_KINDS.join(", ")}`,
});

export const itemInputSchema = z.strictObject({
  ip: z.string().max(64).optional().describe("An address or a CIDR range"),
  asn: z.int().min(0).max(0xffff_ffff).optional(),
  hostname: z.strictObject({ url_hostname: z.string().max(300) }).optional(),
  redirect: listedRedirectSchema.optional(),
  comment: z.string().max(500).optional(),
  // Accepted and ignored, so that items that were read can be sent back.
  id: z.string().optional().meta({ readOnly: true }),
  created_on: z.string().optional().meta({ readOnly: true }),
  modified_on: z.string().optional().meta({ readOnly: true }),
});

export type ItemInput = z.infer<typeof itemInputSchema>;

/** An item in the form that is stored. A list holds one item for each key. */
export type NewItem = [key: string, value: string, comment?: string];

export interface ListItem {
  id: string;
  value: string;
  comment?: string | null;
  /** When it was last changed, in milliseconds since the epoch. */
  at: number;
}

/** @throws {Refusal} with a path inside the item. */
export function checkItem(unchecked: unknown, kind: ListKind): NewItem {
  const { data: input, error } = itemInputSchema.safeParse(unchecked);
  if (!input) {
    const { message, path } = error.issues[0] as z.core.$ZodIssue;
    throw new Refusal("invalid", message, path);
  }
  const refuse = (message: string): never => {
    throw new Refusal("invalid", message, [kind]);
  };
  if (LIST_KINDS.some((each) => (input[each] !== undefined) !== (each === kind))) {
    refuse(`An item of this list has \`${kind}\` and no other value`);
  }
  const { ip, asn, hostname, redirect, comment } = input;
  if (redirect) return [checkRedirect(redirect), redirectValue(redirect), comment];

  const value = String(ip ?? asn ?? hostname?.url_hostname)
    .trim()
    .toLowerCase();
  if (kind === "hostname" && !HOSTNAME.test(value)) {
    refuse(`${JSON.stringify(value)} is not a host name such as example.com or *.example.com`);
  }
  const key = kind === "ip" ? networkKey(value) : value;
  return [
    key ?? refuse(`${JSON.stringify(value)} is not an IP address or CIDR range`),
    value,
    comment,
  ];
}

const CONTENT: Record<ListKind, (value: string) => unknown> = {
  ip: String,
  asn: Number,
  hostname: (url_hostname) => ({ url_hostname }),
  redirect: describeRedirect,
};

/** An item as the API shows it. */
export function describeItem({ id, value, comment, at }: ListItem, kind: ListKind): ItemInput {
  const time = new Date(at).toISOString();
  const content = CONTENT[kind](value);
  return {
    id,
    [kind]: content,
    comment: comment ?? undefined,
    created_on: time,
    modified_on: time,
  };
}

/** A search finds part of a value or comment. An address also finds the ranges that hold it. */
export function itemMatcher(kind: ListKind, search: string) {
  const text = search.toLowerCase();
  const ip = kind === "ip" ? parseIp(text.trim()) : undefined;
  const holders = new Set(ip ? keysHolding(ip) : []);
  return (key: string, { value, comment }: ListItem) =>
    holders.has(key) || `${value} ${comment ?? ""}`.toLowerCase().includes(text);
}
