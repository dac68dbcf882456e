import "../styles/index.css";
import "./speed-page.css";
import { type SpeedMeta, type SpeedReport, toCsv } from "@selvedge/speed-test";
import { Download, Play, RotateCw, Square } from "lucide-preact";
import { render } from "preact";
import { Brand } from "../kit/brand.tsx";
import {
  Button,
  ErrorNotice,
  formatBytes,
  formatCountry,
  Grid,
  Notice,
  Row,
  saveFile,
} from "../kit/index.ts";
import { ThemeButton } from "../kit/theme-button.tsx";
import { Latencies, Rate, Transfers } from "./charts.tsx";
import { Method } from "./method.tsx";
import { LatencyStats, Ratings } from "./results.tsx";
import { type TestState, useSpeedTest } from "./use-speed-test.ts";

function statusOf({ status, progress }: TestState): string {
  if (status === "ready")
    return "A test moves up to 1.3 GB on a fast link, and far less on a slow one.";
  if (status !== "running")
    return { stopped: "Stopped.", failed: "Failed.", finished: "Finished." }[status];
  const step = progress?.step;
  if (step?.type === "download") return `Downloading ${formatBytes(step.bytes)}…`;
  if (step?.type === "upload") return `Uploading ${formatBytes(step.bytes)}…`;
  return step?.type === "packetLoss" ? "Measuring packet loss…" : "Measuring latency…";
}

function connectionOf({ clientIp, asOrganization, asn, city, country, colo }: SpeedMeta): string {
  const place = [city, country && formatCountry(country)].filter(Boolean).join(", ");
  const parts = [
    `Your address: ${clientIp}`,
    asOrganization,
    asn && `AS${asn}`,
    place,
    colo && `served from ${colo}`,
  ];
  return parts.filter(Boolean).join(" · ");
}

function Exports({ report }: { report: SpeedReport }) {
  const save = (extension: string, type: string, text: string) =>
    saveFile(`speed-test.${extension}`, new Blob([text], { type }));
  return (
    <>
      <Button icon={Download} onClick={() => save("csv", "text/csv", toCsv(report))}>
        CSV
      </Button>
      <Button
        icon={Download}
        onClick={() => save("json", "application/json", JSON.stringify(report, null, 2))}
      >
        JSON
      </Button>
    </>
  );
}

function SpeedPage() {
  const { state, start, stop } = useSpeedTest();
  const { status, meta, report } = state;
  const control = {
    ready: { icon: Play, onClick: start, children: "Start" },
    running: { icon: Square, onClick: stop, children: "Stop" },
  }[status as string] ?? { icon: RotateCw, onClick: start, children: "Restart" };
  return (
    <main class="page speed-page">
      <header class="heading">
        <Brand />
        <ThemeButton />
      </header>
      <div class="heading">
        <div>
          <h1>How fast is your connection to {location.host}?</h1>
          <p class="muted" role="status">
            {statusOf(state)}
          </p>
        </div>
        <Row>
          {report && status !== "running" && <Exports report={report} />}
          <Button variant="primary" {...control} />
        </Row>
      </div>
      <progress
        aria-label="Progress"
        value={status === "finished" ? 1 : (state.progress?.done ?? 0)}
      />
      <ErrorNotice error={state.error} />
      {report?.limitedByData && (
        <Notice tone="warn">
          Your data budget on this server cut the test short, so the rates may be too low.
        </Notice>
      )}
      <Grid>
        <Rate direction="download" report={report} />
        <Rate direction="upload" report={report} />
      </Grid>
      <LatencyStats summary={report?.summary ?? {}} packetLoss={meta?.turn !== undefined} />
      {report && status === "finished" && <Ratings report={report} />}
      {report && (
        <>
          <Grid>
            <Transfers direction="download" report={report} />
            <Transfers direction="upload" report={report} />
          </Grid>
          <Latencies report={report} />
        </>
      )}
      <Method />
      {meta && <p class="muted">{connectionOf(meta)}</p>}
    </main>
  );
}

render(<SpeedPage />, document.body);
