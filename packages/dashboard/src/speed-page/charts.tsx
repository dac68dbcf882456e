import type { SpeedReport } from "@selvedge/speed-test";
import { BoxAndWiskers, BoxPlotController } from "@sgratzl/chartjs-chart-boxplot";
import { type ChartConfiguration, Chart as ChartJs } from "chart.js";
import {
  Card,
  Chart,
  COLORS,
  Empty,
  formatBitrate,
  formatBytes,
  formatMs,
  humanize,
  orDash,
  Table,
} from "../kit/index.ts";

ChartJs.register(BoxPlotController, BoxAndWiskers);

type Direction = "download" | "upload";

const COLOR = { download: COLORS.indigo, upload: COLORS.orange };
const TRANSLUCENT = "30";
const BOX_ROW_PX = 36;

/** The headline rate, over a live chart of each transfer. */
export function Rate({ direction, report }: { direction: Direction; report?: SpeedReport }) {
  const transfers = report?.[direction] ?? [];
  const color = COLOR[direction];
  const config: ChartConfiguration<"line"> = {
    type: "line",
    data: {
      labels: transfers.map(({ bytes }) => formatBytes(bytes)),
      datasets: [
        {
          label: direction,
          data: transfers.map(({ bps }) => bps),
          borderColor: color,
          backgroundColor: color + TRANSLUCENT,
          borderWidth: 2,
          pointRadius: 2,
          cubicInterpolationMode: "monotone",
          fill: true,
        },
      ],
    },
    options: {
      interaction: { mode: "index", intersect: false },
      scales: { x: { display: false }, y: { display: false, beginAtZero: true, grace: "8%" } },
      plugins: {
        legend: { display: false },
        tooltip: { callbacks: { label: ({ parsed }) => formatBitrate(parsed.y ?? 0) } },
      },
    },
  };
  return (
    <Card title={humanize(direction)}>
      <p class="rate">{orDash(report?.summary[`${direction}Bps`], formatBitrate)}</p>
      <Chart label={`Rate of each ${direction}`} config={config} height={110} />
    </Card>
  );
}

interface Group {
  name: string;
  samples: number[];
}

function BoxPlots(props: {
  title: string;
  groups: Group[];
  color: string;
  format: (value: number) => string;
}) {
  const { title, color, format } = props;
  const groups = props.groups.filter(({ samples }) => samples.length > 0);
  const config: ChartConfiguration<"boxplot"> = {
    type: "boxplot",
    data: {
      labels: groups.map(({ name }) => name),
      datasets: [
        {
          label: title,
          data: groups.map(({ samples }) => samples),
          borderColor: color,
          backgroundColor: color + TRANSLUCENT,
          itemRadius: 2.5,
          itemBackgroundColor: color,
          meanRadius: 0,
          // Whiskers reach the extremes: with so few samples, none is called an outlier.
          coef: 0,
        },
      ],
    },
    options: {
      indexAxis: "y",
      scales: {
        x: {
          beginAtZero: true,
          ticks: { maxTicksLimit: 5, maxRotation: 0, callback: (value) => format(Number(value)) },
        },
        y: { grid: { display: false } },
      },
      plugins: { legend: { display: false }, tooltip: { enabled: false } },
    },
  };
  if (groups.length === 0) {
    return (
      <Card title={title}>
        <Empty title="No samples yet" />
      </Card>
    );
  }
  return (
    <Card title={title}>
      <Chart
        label={`Box plots: ${title}`}
        config={config}
        height={(groups.length + 1) * BOX_ROW_PX}
      />
      <details>
        <summary class="muted">Every sample</summary>
        <Table
          label={title}
          rows={groups}
          columns={[
            { header: "Group", cell: ({ name }) => name },
            {
              header: "Samples",
              wide: true,
              cell: ({ samples }) => samples.map(format).join(", "),
            },
          ]}
        />
      </details>
    </Card>
  );
}

export function Transfers({ direction, report }: { direction: Direction; report: SpeedReport }) {
  const groups = [...Map.groupBy(report[direction], ({ bytes }) => bytes)].map(
    ([bytes, transfers]) => ({
      name: formatBytes(bytes),
      samples: transfers.map(({ bps }) => bps),
    }),
  );
  return (
    <BoxPlots
      title={`${humanize(direction)}s by size`}
      groups={groups}
      color={COLOR[direction]}
      format={formatBitrate}
    />
  );
}

export function Latencies({ report: { latency } }: { report: SpeedReport }) {
  const groups = [
    { name: "Idle", samples: latency.idle },
    { name: "Downloading", samples: latency.download },
    { name: "Uploading", samples: latency.upload },
  ];
  return <BoxPlots title="Round trips" groups={groups} color={COLORS.green} format={formatMs} />;
}
