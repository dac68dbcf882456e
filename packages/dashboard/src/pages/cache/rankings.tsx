import {
  CsvButton,
  formatCountry,
  Grid,
  metricOf,
  type ReportRow,
  TopCard,
} from "../../kit/index.ts";
import { type Dimension, STATUS_MEANINGS, type View } from "./view.ts";

interface Ranking {
  title: string;
  description?: string;
  by: Dimension;
  /** Counts only what the origin served. */
  uncached?: boolean;
  label?: (key: string) => string;
}

const PLACES = "Known only on Cloudflare, or from imported logs.";

function explained(status: string): string {
  const meaning = STATUS_MEANINGS.get(status);
  return meaning ? `${status}: ${meaning}` : status;
}

const RANKINGS: Ranking[] = [
  { title: "Uncached paths", by: "path", uncached: true },
  { title: "Why the origin was asked", by: "cacheReason", uncached: true },
  { title: "Cache statuses", by: "cacheStatus", label: explained },
  { title: "Paths", by: "path" },
  { title: "Content types", by: "contentType" },
  { title: "Response codes", by: "status" },
  { title: "Hosts", by: "host" },
  { title: "Methods", by: "method" },
  { title: "Devices", by: "device" },
  { title: "Countries", description: PLACES, by: "country", label: formatCountry },
  { title: "Data centres", description: PLACES, by: "colo" },
];

const CSV_ROWS = 1000;

export function Rankings({ scope, unit, totals }: View & { totals: ReportRow }) {
  return (
    <Grid columns={3}>
      {RANKINGS.map(({ uncached, ...ranking }) => {
        const metric = uncached ? unit.origin : unit.all;
        return (
          <TopCard
            key={ranking.title}
            {...ranking}
            scope={scope}
            metric={metric}
            total={metricOf(totals, metric)}
            format={unit.format}
            actions={
              <CsvButton
                scope={scope}
                query={{ metrics: [metric], by: [ranking.by], limit: CSV_ROWS }}
              />
            }
          />
        );
      })}
    </Grid>
  );
}
