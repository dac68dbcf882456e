import type { Entries } from "@selvedge/hash-match/hash";
import type { Edit, Query } from "@selvedge/hash-match/variants";
import { z } from "zod";
import { defineSetting } from "./documents.ts";
import type { Service } from "./service.ts";
import type { SessionService } from "./session.ts";

export const MAX_LISTS = 100;
/** Bounds a query's fan-out. With 229,376 hashes in each, a list holds 14,680,064. */
export const MAX_SHARDS = 64;

export const listName = z
  .string()
  .regex(
    /^[A-Za-z0-9][\w.-]{0,63}$/,
    "expected 1 to 64 letters, digits, dots, hyphens or underscores, starting with a letter or digit",
  );

export interface ListSettings {
  description: string;
  threshold: number;
  variants: boolean;
}

/** A list, as the API shows it. */
export interface HashList extends ListSettings {
  name: string;
  count: number;
  /** How many of the entries have variants stored. */
  with_variants: number;
  shards: number;
  created_on: string;
  modified_on: string;
}

export interface HashMatch {
  label: string | null;
  distance: number;
  squared_distance: number;
  /** Absent if the query is the entry as it was listed. */
  edits?: Edit[];
}

export interface Addition {
  added: number;
  /** Hashes that the list already held. They keep their first label, and may gain variants. */
  duplicates: number;
  /** Hashes, the last of the batch, that a full list had no room for. */
  refused: number;
}

/** The entries that have one of these hashes, or one of these labels. */
export interface Selection {
  hashes: Uint8Array;
  labels: string[];
}

/** A position means nothing in another layout of the list. */
export interface ExportCursor {
  layout: string;
  position: number;
}

export interface ExportPage extends Entries {
  /** The cursor of the next page, or null after the last. */
  next: ExportCursor | null;
}

/**
 * Named lists of hashes. Hashes travel end to end in one array. A method gives null if there is
 * no such list, and throws if any shard fails: a partial answer could pass for "no match".
 */
export interface MatcherService extends Service, SessionService {
  lists(): Promise<HashList[]>;
  getList(name: string): Promise<HashList | null>;
  /**
   * Creates the list, or changes the settings given. Null if there are too many lists. With
   * `modifiedOn`, this and `deleteList` also give null if the list has changed since then.
   */
  putList(
    name: string,
    settings: Partial<ListSettings>,
    modifiedOn?: string,
  ): Promise<HashList | null>;
  deleteList(name: string, modifiedOn?: string): Promise<true | null>;
  /** Resolves once the hashes are on disk. */
  add(name: string, entries: Entries): Promise<Addition | null>;
  /** Gives how many entries were removed. */
  remove(name: string, selection: Selection): Promise<number | null>;
  /** The threshold defaults to the list's. */
  match(
    name: string,
    queries: Uint8Array,
    threshold?: number,
  ): Promise<(HashMatch | null)[] | null>;
  /** The one best match of a picture's queries. A list without variants takes only plain ones. */
  matchPicture(
    name: string,
    queries: Query[],
    threshold?: number,
  ): Promise<[HashMatch | null] | null>;
  /** The entries in the order they were added. The first page needs no cursor. */
  exportPage(name: string, cursor?: ExportCursor): Promise<ExportPage | null>;
}

const screeningSchema = z
  .strictObject({
    mode: z
      .enum(["off", "log", "block"])
      .describe("log records a firewall event for each match; block also answers 403"),
    list: listName.nullable().default(null).describe("The hash list to check images against"),
    uploads: z.boolean().default(true).describe("Check images that visitors send"),
    responses: z.boolean().default(true).describe("Check images that the site serves"),
    fail_closed: z
      .boolean()
      .default(true)
      .describe("In block mode, also refuse an image that could not be checked"),
  })
  .refine(({ mode, list }) => mode === "off" || list !== null, {
    path: ["list"],
    message: "name a hash list, or set mode to off",
  });

export type Screening = z.output<typeof screeningSchema>;

export const imageScreening = defineSetting({
  id: "image_screening",
  area: "hash_lists",
  title: "image screening",
  description:
    "Checks uploaded and served images against a hash list, and logs or blocks those that match.",
  schema: screeningSchema,
  initial: { mode: "off", list: null, uploads: true, responses: true, fail_closed: true },
});
