import { X } from "lucide-preact";
import { Button } from "./buttons.tsx";
import { humanize } from "./format.ts";
import { setParams, useRoute } from "./url-state.ts";

export interface Filters<Name extends string> {
  values: Partial<Record<Name, string>>;
  set(name: Name, value: string | null): void;
  clear(): void;
}

/** One value per dimension, each kept in the URL under the dimension's name. */
export function useFilters<const Name extends string>(names: readonly Name[]): Filters<Name> {
  const { params } = useRoute();
  const values: Partial<Record<Name, string>> = {};
  for (const name of names) {
    const value = params.get(name);
    if (value !== null) values[name] = value;
  }
  return {
    values,
    set: (name, value) => setParams({ [name]: value }),
    clear: () => setParams(Object.fromEntries(names.map((name) => [name, null]))),
  };
}

export function Chip({ text, onRemove }: { text: string; onRemove: () => void }) {
  return (
    <button type="button" class="chip" aria-label={`Remove filter ${text}`} onClick={onRemove}>
      <span>{text}</span>
      <X size={13} aria-hidden />
    </button>
  );
}

/** The active filters, each removable. Shows nothing when there are none. */
export function FilterChips<Name extends string>({ filters }: { filters: Filters<Name> }) {
  const names = Object.keys(filters.values) as Name[];
  if (names.length === 0) return null;
  return (
    <div class="row">
      {names.map((name) => (
        <Chip
          key={name}
          text={`${humanize(name)}: ${filters.values[name] || "(none)"}`}
          onRemove={() => filters.set(name, null)}
        />
      ))}
      <Button variant="quiet" onClick={filters.clear}>
        Clear filters
      </Button>
    </div>
  );
}
