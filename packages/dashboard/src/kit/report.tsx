import type { DatasetName, Report } from "@selvedge/analytics";
import { Download } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { apiFetch, zoneApi, zonePath } from "./api.ts";
import { type Resource, useAction, useResource } from "./async.ts";
import { Button, saveFile } from "./buttons.tsx";
import { type Filters, useFilters } from "./filters.tsx";
import { Card } from "./layout.tsx";
import { Async, ErrorNotice } from "./states.tsx";
import { createStore, useStore } from "./store.ts";
import { TopList } from "./tables.tsx";
import { type TimeRange, useTimeRange } from "./time-range.tsx";

export type ReportRow = Report["rows"][number];

/** What every panel of a page looks at: one dataset, and the range and filters in the URL. */
export interface Scope<Name extends string = string> {
  dataset: DatasetName;
  range: TimeRange;
  filters: Filters<Name>;
}

export interface ReportQuery {
  metrics?: readonly string[];
  by?: readonly string[];
  interval?: "auto";
  /** Conditions on top of the scope's, such as `status>=500`. */
  filter?: readonly string[];
  sort?: string;
  limit?: number;
}

export const REFRESH_MS = 10_000;
const generation = createStore(0);

/** Reloads every report on the page now. */
export const refreshReports = () => generation.set(generation.get() + 1);

export function useScope<const Name extends string>(
  dataset: DatasetName,
  dimensions: readonly Name[],
): Scope<Name> {
  return { dataset, range: useTimeRange(), filters: useFilters(dimensions) };
}

function parameters({ range, filters }: Scope, query: ReportQuery) {
  const chosen = Object.entries(filters.values).map(([name, value]) => `${name}=${value}`);
  return {
    ...range.bounds(),
    ...query,
    metrics: query.metrics?.join(),
    by: query.by?.join(),
    filter: [...chosen, ...(query.filter ?? [])],
  };
}

/** Loads `Z/analytics/<path>` for a scope, and keeps it fresh while the range includes the present. */
export const useAnalytics = <T,>(scope: Scope, path: string, query?: ReportQuery) =>
  useScoped<T>(scope, `/analytics/${path}`, query);

/** The same for any operation of the zone that takes a range and filters. */
export function useScoped<T>(scope: Scope, path: string, query: ReportQuery = {}): Resource<T> {
  const { range, filters } = scope;
  const isOpen = range.live || Date.parse(range.bounds().until) > Date.now() - REFRESH_MS;
  return useResource(
    (signal) => zoneApi<T>(path, { query: parameters(scope, query), signal }),
    [path, range.key, filters.values, query],
    { refreshMs: isOpen ? REFRESH_MS : undefined, refreshOn: useStore(generation) },
  );
}

/** Loads an operation of the zone that takes no range, and keeps it as fresh as the reports. */
export function useLive<T>(path: string): Resource<T> {
  const refresh = { refreshMs: REFRESH_MS, refreshOn: useStore(generation) };
  return useResource((signal) => zoneApi<T>(path, { signal }), [path], refresh);
}

export const useReport = (scope: Scope, query: ReportQuery) =>
  useAnalytics<Report>(scope, scope.dataset, query);

/** A row's metric, or null when nothing was measured. */
export function metricOf(row: ReportRow | undefined, name: string): number | null {
  const value = row?.[name];
  return typeof value === "number" ? value : null;
}

export const totalOf = (rows: ReportRow[], name: string) =>
  rows.reduce((sum, row) => sum + (metricOf(row, name) ?? 0), 0);

export const timeOf = (row: ReportRow) => Date.parse(String(row.time));

/** The top values of one dimension. A click filters the page by that value. */
export function TopCard<Name extends string>(props: {
  scope: Scope<Name>;
  title: string;
  description?: string;
  by: Name;
  metric: string;
  filter?: readonly string[];
  limit?: number;
  total: number | null;
  format?: (value: number) => string;
  label?: (key: string) => string;
  actions?: ComponentChildren;
}) {
  const { scope, by, metric, filter, limit = 7 } = props;
  const report = useReport(scope, { metrics: [metric], by: [by], filter, limit });
  return (
    <Card title={props.title} description={props.description} actions={props.actions}>
      <Async of={report}>
        {({ rows }) => (
          <TopList
            items={rows
              .map((row) => ({ key: String(row[by] ?? ""), value: metricOf(row, metric) ?? 0 }))
              .filter(({ value }) => value > 0)
              .map((item) => ({ ...item, label: item.key ? props.label?.(item.key) : undefined }))}
            total={props.total}
            format={props.format}
            onSelect={(key) => scope.filters.set(by, key)}
          />
        )}
      </Async>
    </Card>
  );
}

export function CsvButton({ scope, query }: { scope: Scope; query: ReportQuery }) {
  const download = useAction(async () => {
    const response = await apiFetch(zonePath(`/analytics/${scope.dataset}`), {
      query: { ...parameters(scope, query), format: "csv" },
    });
    const by = [...(query.interval ? ["time"] : []), ...(query.by ?? [])];
    const name = [scope.dataset, ...(query.metrics ?? []), "by", ...by].join("-");
    saveFile(`selvedge-${name}.csv`, await response.blob());
  });
  return (
    <>
      <ErrorNotice error={download.error} />
      <Button variant="quiet" icon={Download} busy={download.pending} onClick={download.run}>
        CSV
      </Button>
    </>
  );
}
