import type { SettingOverrides } from "@selvedge/rules";
import {
  decodeDocument,
  type StoredDocument,
  timeLeft,
  type ZoneChanges,
  type ZoneDocument,
} from "./documents.ts";

/** Decoded values, which outlive a snapshot for as long as their document is unchanged. */
const decoded = new WeakMap<StoredDocument, unknown>();

/** The zone's documents at one revision. A visit sees one snapshot from start to end. */
export class ZoneSnapshot {
  readonly revision: number;
  #documents: Map<string, StoredDocument>;
  #overrides: SettingOverrides | undefined;

  constructor({ revision, documents }: ZoneChanges) {
    this.revision = revision;
    this.#documents = new Map(documents.map((stored) => [stored.name, stored]));
  }

  /** Gives the same object until the document changes, so it can key a WeakMap. */
  read<T>(document: ZoneDocument<T> & { id?: string }): T {
    const override = document.id && this.#overrides?.[document.id];
    if (override) return override as T;
    const stored = this.#documents.get(document.name);
    if (!stored || timeLeft(document, stored) === 0) return document.initial;
    if (!decoded.has(stored)) decoded.set(stored, decodeDocument(document, stored));
    return decoded.get(stored) as T;
  }

  /** The zone as one request sees it, for which configuration rules have changed some settings. */
  overriding(settings: SettingOverrides | undefined): ZoneSnapshot {
    if (!settings) return this;
    const view = new ZoneSnapshot({ revision: this.revision, documents: [] });
    view.#documents = this.#documents;
    view.#overrides = settings;
    return view;
  }

  /** Changes can arrive out of order; older ones are ignored. */
  with({ revision, documents }: ZoneChanges): ZoneSnapshot {
    if (revision <= this.revision) return this;
    return new ZoneSnapshot({ revision, documents: [...this.#documents.values(), ...documents] });
  }

  toJSON(): ZoneChanges {
    return { revision: this.revision, documents: [...this.#documents.values()] };
  }
}
