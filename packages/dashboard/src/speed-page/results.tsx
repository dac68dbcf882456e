import { type Rating, type SpeedReport, type Summary, USES } from "@selvedge/speed-test";
import {
  Badge,
  Card,
  formatMs,
  formatPercent,
  Grid,
  humanize,
  orDash,
  Stat,
  Stats,
  type Tone,
} from "../kit/index.ts";

export function LatencyStats({ summary, packetLoss }: { summary: Summary; packetLoss: boolean }) {
  return (
    <Stats>
      <Stat label="Idle latency" value={orDash(summary.latencyMs, formatMs)} />
      <Stat label="Jitter" value={orDash(summary.jitterMs, formatMs)} />
      <Stat label="Latency, downloading" value={orDash(summary.downloadLatencyMs, formatMs)} />
      <Stat label="Latency, uploading" value={orDash(summary.uploadLatencyMs, formatMs)} />
      {packetLoss && <Stat label="Packet loss" value={orDash(summary.packetLoss, formatPercent)} />}
    </Stats>
  );
}

type Use = keyof typeof USES;

const TONES = {
  great: "good",
  good: "good",
  average: "warn",
  poor: "bad",
  bad: "bad",
} as const satisfies Record<Rating, Tone>;

const MEANINGS: Record<Use, Record<(typeof TONES)[Rating], string>> = {
  streaming: {
    good: "Video should start quickly and play in high definition.",
    warn: "Video should play, but may drop in quality when the link is busy.",
    bad: "Expect low quality and pauses to buffer.",
  },
  gaming: {
    good: "Fast games should feel responsive.",
    warn: "Slower games should be fine. Fast ones may lag when the link is busy.",
    bad: "Expect noticeable lag.",
  },
  calls: {
    good: "Conversation should flow without delay.",
    warn: "Calls should work, with occasional stutter or delay.",
    bad: "Expect frozen pictures and talking over each other.",
  },
};

export function Ratings({ report }: { report: SpeedReport }) {
  return (
    <Grid columns={3}>
      {(Object.keys(USES) as Use[]).map((use) => {
        const rating = report.ratings[use];
        return (
          <Card
            key={use}
            title={USES[use]}
            actions={rating && <Badge tone={TONES[rating]}>{humanize(rating)}</Badge>}
          >
            <p class="muted">
              {rating
                ? MEANINGS[use][TONES[rating]]
                : "Not rated: the transfers ended before latency under load could be measured."}
            </p>
          </Card>
        );
      })}
    </Grid>
  );
}
