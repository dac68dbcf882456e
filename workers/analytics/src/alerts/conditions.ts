import { DAY, MINUTE } from "@selvedge/analytics";
import type { Config } from "@selvedge/config";
import { EARLIER_WINDOWS, type Traffic } from "./traffic.ts";

type Thresholds = Config["alerts"];

export type AlertName = keyof typeof CONDITIONS;

/** A condition that has begun and not yet ended. */
export type OpenAlert = {
  alert: AlertName;
  since: number;
  /** The level before it began. It is kept, or a long incident would come to look usual. */
  usual: number;
};

export interface Change extends OpenAlert {
  state: "began" | "ended";
  /** Fixed words and numbers, so that no visitor can write in the owner's chat. */
  summary: string;
}

/** Each ends at half of what begins it, so that a level near the threshold does not flap. */
interface Condition {
  begins(traffic: Traffic, thresholds: Thresholds): { usual: number; summary: string } | undefined;
  ends(traffic: Traffic, thresholds: Thresholds, open: OpenAlert): string | undefined;
}

function percentOf(part: number, whole: number): number {
  return whole === 0 ? 0 : (100 * part) / whole;
}

function during({ window_seconds: seconds }: Thresholds): string {
  return `in the last ${seconds % 60 === 0 ? `${seconds / 60} min` : `${seconds} s`}`;
}

function failures({ recent }: Traffic, thresholds: Thresholds): string {
  return `${recent.originErrors} of ${recent.originRequests} requests to it failed ${during(thresholds)}`;
}

function burstLevel(usual: number, { attacks }: Thresholds): number {
  return Math.max(attacks.min_requests, attacks.times_usual * usual);
}

function attackCount({ recent }: Traffic, thresholds: Thresholds): string {
  return `${recent.attacks} requests were blocked or scored as attacks ${during(thresholds)}`;
}

const originErrors: Condition = {
  begins(traffic, thresholds) {
    const { originErrors, originRequests } = traffic.recent;
    const { min_errors, percent } = thresholds.origin_errors;
    if (originErrors < min_errors || percentOf(originErrors, originRequests) < percent) return;
    return { usual: 0, summary: `The origin is failing: ${failures(traffic, thresholds)}.` };
  },
  ends(traffic, thresholds) {
    const { originErrors, originRequests } = traffic.recent;
    // Silence is no recovery.
    if (originRequests === 0) return;
    if (percentOf(originErrors, originRequests) >= thresholds.origin_errors.percent / 2) return;
    return `The origin has recovered: ${failures(traffic, thresholds)}.`;
  },
};

const hitRatio: Condition = {
  begins({ recent, earlier }, thresholds) {
    const { min_requests, fall_points } = thresholds.hit_ratio;
    if (Math.min(recent.requests, earlier.requests) < min_requests) return;
    const usual = percentOf(earlier.hits, earlier.requests);
    const ratio = percentOf(recent.hits, recent.requests);
    if (usual - ratio < fall_points) return;
    const summary = `The hit ratio fell from ${Math.round(usual)}% to ${Math.round(ratio)}% ${during(thresholds)}.`;
    return { usual, summary };
  },
  ends({ time, recent }, { hit_ratio: { min_requests, fall_points } }, { since, usual }) {
    if (recent.requests < min_requests / 2) return;
    const ratio = percentOf(recent.hits, recent.requests);
    const levels = `${Math.round(ratio)}%, and was ${Math.round(usual)}% before its fall`;
    if (usual - ratio < fall_points / 2) return `The hit ratio has recovered: it is ${levels}.`;
    // An alert that stayed open for good would hide the next fall.
    if (time - since < DAY) return;
    return `The hit ratio has not recovered in a day: it is ${levels}. This now counts as usual.`;
  },
};

const attacks: Condition = {
  begins(traffic, thresholds) {
    const usual = traffic.earlier.attacks / EARLIER_WINDOWS;
    if (traffic.recent.attacks < burstLevel(usual, thresholds)) return;
    return { usual, summary: `A burst of attacks: ${attackCount(traffic, thresholds)}.` };
  },
  ends(traffic, thresholds, { usual }) {
    if (traffic.recent.attacks > burstLevel(usual, thresholds) / 2) return;
    return `The burst of attacks is over: ${attackCount(traffic, thresholds)}.`;
  },
};

const CONDITIONS = { origin_errors: originErrors, hit_ratio: hitRatio, attacks };

/** The conditions that this traffic begins or ends, given those that are open. */
export function changesIn(traffic: Traffic, thresholds: Thresholds, open: OpenAlert[]): Change[] {
  return (Object.keys(CONDITIONS) as AlertName[]).flatMap((alert): Change | [] => {
    const opened = open.find((each) => each.alert === alert);
    if (opened) {
      const summary = CONDITIONS[alert].ends(traffic, thresholds, opened);
      return summary ? { ...opened, state: "ended", summary } : [];
    }
    const beginning = CONDITIONS[alert].begins(traffic, thresholds);
    return beginning ? { alert, since: traffic.time, state: "began", ...beginning } : [];
  });
}

const ONGOING: Record<AlertName, string> = {
  origin_errors: "The origin has been failing",
  hit_ratio: "The hit ratio has been low",
  attacks: "A burst of attacks has gone on",
};

/** The conditions that hold: those that this traffic begins, and the open ones that it does not end. */
export function activeIn(traffic: Traffic, thresholds: Thresholds, open: OpenAlert[]) {
  const changes = changesIn(traffic, thresholds, open);
  const ongoing = open
    .filter(({ alert }) => !changes.some((change) => change.alert === alert))
    .map(({ alert, since }) => {
      const minutes = Math.ceil((traffic.time - since) / MINUTE);
      return { alert, summary: `${ONGOING[alert]} for ${minutes} min.` };
    });
  const begun = changes.filter(({ state }) => state === "began");
  return [...ongoing, ...begun.map(({ alert, summary }) => ({ alert, summary }))];
}
