import {
  fetchMeta,
  type Progress,
  runSpeedTest,
  type SpeedMeta,
  type SpeedReport,
  submitResult,
} from "@selvedge/speed-test";
import { useRef, useState } from "preact/hooks";

/** Drawing competes with the transfers for the main thread, so it is paced. */
const REDRAW_MS = 250;

export interface TestState {
  status: "ready" | "running" | "stopped" | "failed" | "finished";
  meta?: SpeedMeta;
  progress?: Progress;
  report?: SpeedReport;
  error?: Error;
}

export function useSpeedTest() {
  const [state, setState] = useState<TestState>({ status: "ready" });
  const running = useRef<AbortController>(null);

  async function start(): Promise<void> {
    const controller = new AbortController();
    const { signal } = controller;
    running.current = controller;
    const update = (changes: Partial<TestState>) => {
      if (running.current === controller) setState((current) => ({ ...current, ...changes }));
    };
    setState({ status: "running" });

    let latest: Partial<TestState> = {};
    const redraw = setInterval(() => latest.report && update(latest), REDRAW_MS);
    try {
      const meta = await fetchMeta(location.origin, signal);
      update({ meta });
      const report = await runSpeedTest({
        origin: location.origin,
        meta,
        signal,
        onProgress(progress) {
          // Idle latency is measured on an idle machine: the charts wait until it is done.
          if (progress.step.type !== "latency") latest = { progress, report: progress.report };
        },
      });
      latest = { report };
      update({ status: "finished", report });
      await submitResult(location.origin, "browser", report).catch((error) => update({ error }));
    } catch (error) {
      update(
        signal.aborted
          ? { ...latest, status: "stopped" }
          : { ...latest, status: "failed", error: error as Error },
      );
    } finally {
      clearInterval(redraw);
    }
  }

  return { state, start, stop: () => running.current?.abort() };
}
