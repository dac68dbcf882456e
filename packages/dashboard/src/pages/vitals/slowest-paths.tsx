import type { Diagnosis } from "@selvedge/contract/page-speed";
import {
  Async,
  Card,
  COLORS,
  formatCount,
  formatMs,
  humanize,
  may,
  orDash,
  type Scope,
  Segmented,
  Table,
  useScoped,
} from "../../kit/index.ts";
import { VITAL_NAMES, VITAL_OPTIONS, VITALS, type Vital } from "./vitals.ts";

const PHASE_COLORS = [COLORS.indigo, COLORS.amber, COLORS.red, COLORS.green];

export function SlowestPaths(props: { scope: Scope; vital: Vital; onSort(vital: Vital): void }) {
  const { scope, vital, onSort } = props;
  const paths = useScoped<Diagnosis[]>(scope, "/speed/slowest_paths", { sort: vital, limit: 10 });
  const columns = [
    {
      header: "Path",
      wide: true,
      cell: ({ path }: Diagnosis) =>
        may("speed:read") ? (
          <a href={`#/page-speed?${new URLSearchParams({ url: path })}`}>{path}</a>
        ) : (
          path
        ),
    },
    { header: "Views", end: true, cell: ({ views }: Diagnosis) => formatCount(views) },
    ...VITAL_NAMES.map((name) => ({
      header: name.toUpperCase(),
      end: true,
      cell: ({ p75 }: Diagnosis) => orDash(p75[name], VITALS[name].format),
    })),
    {
      header: "Cause",
      wide: true,
      cell: (path: Diagnosis) => <Cause path={path} hasPhases={vital === "lcp"} />,
    },
  ];
  return (
    <Card
      title="Slowest paths"
      actions={
        <Segmented label="Sort by" value={vital} options={VITAL_OPTIONS} onChange={onSort} />
      }
    >
      <Async of={paths}>
        {(rows) => <Table label="Slowest paths" rows={rows} columns={columns} />}
      </Async>
    </Card>
  );
}

function Cause({ path, hasPhases }: { path: Diagnosis; hasPhases: boolean }) {
  const { cause, setting, element, lcp_phases } = path;
  const phases = Object.entries((hasPhases && lcp_phases) || {});
  const [page, needs, remedy] =
    setting === "cache_rule"
      ? (["rules", "rules.cache:read", "a cache rule"] as const)
      : (["page-speed", "speed:read", setting] as const);
  return (
    <>
      {cause ?? "None: it is good"}. {element && <code>{element}</code>}{" "}
      {remedy && (may(needs) ? <a href={`#/${page}`}>Try {remedy}</a> : `Try ${remedy}.`)}
      <span class="phases">
        {phases.map(([name, ms], index) => (
          <span key={name} style={{ "--phase": PHASE_COLORS[index] }}>
            {name === "ttfb" ? "First byte" : humanize(name)} {formatMs(ms)}
          </span>
        ))}
      </span>
    </>
  );
}
