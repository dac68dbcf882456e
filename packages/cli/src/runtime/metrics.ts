import type { Counts } from "@selvedge/contract/supervisor";

const FAMILIES = {
  selvedge_requests_total: ["counter", "Requests answered, by status and cache status"],
  selvedge_response_bytes_total: ["counter", "Bytes of response bodies, by cache status"],
  selvedge_response_seconds: ["histogram", "Time from a request's arrival to its response's head"],
  selvedge_process_restarts_total: ["counter", "Processes that died and were started again"],
  selvedge_process_resident_bytes: ["gauge", "Resident memory, by kind of process. 0 while asleep"],
  selvedge_gateways: ["gauge", "Gateway processes that are running"],
  selvedge_disk_free_bytes: ["gauge", "Space left on the data folder's disk"],
};

/** Adds up the counts of every process, past and present, so that a counter never falls. */
export class Metrics {
  readonly #totals: Counts = {};

  add(counts: Counts): void {
    for (const [series, count] of Object.entries(counts)) {
      this.#totals[series] = (this.#totals[series] ?? 0) + count;
    }
  }

  /** Prometheus text: the totals, and these gauges. */
  text(gauges: Counts): string {
    const samples = Object.entries({ ...this.#totals, ...gauges });
    const families = Object.entries(FAMILIES).flatMap(([name, [type, help]]) => [
      `# HELP ${name} ${help}`,
      `# TYPE ${name} ${type}`,
      ...samples.filter(([series]) => series.startsWith(name)).map((sample) => sample.join(" ")),
    ]);
    return `${families.join("\n")}\n`;
  }
}
