import { type Counter, type Policy, Replica, settle } from "@selvedge/rate-limit";
import { seededRandom } from "@selvedge/testing";
import { figure, section, target } from "../report.ts";
import { borderlineTraffic, mixedTraffic } from "./traffic.ts";

const PERIOD_MS = 60_000;
const SYNC_EVERY_MS = 250;
const CLIENTS = 20_000;

/** Decides each request of one client, in order of time. */
type Limiter = (now: number) => boolean;

/** Selvedge's limiter, with the client's requests dealt in turn to some isolates. */
function selvedge(policy: Policy, isolateCount: number): Limiter {
  const isolates = Array.from({ length: isolateCount }, () => ({
    replica: new Replica(),
    syncAt: 0,
  }));
  let shared: Counter | undefined;
  let turn = 0;
  return (now) => {
    for (const { replica, syncAt } of isolates.toSorted((a, b) => a.syncAt - b.syncAt)) {
      for (const report of syncAt < now ? replica.drain() : []) {
        shared = settle(shared, report, syncAt);
        replica.absorb("client", shared);
      }
    }
    const isolate = isolates[turn++ % isolateCount] as (typeof isolates)[number];
    const { replica } = isolate;
    const wasScheduled = replica.hasNews;
    const { allowed } = replica.check("client", policy, now, 1);
    if (allowed) replica.count("client", policy, now, 1);
    if (replica.hasNews && !wasScheduled)
      isolate.syncAt = Math.max(now, isolate.syncAt + SYNC_EVERY_MS);
    return allowed;
  };
}

/** A limiter over any way of counting. `outcome` overrules it, to follow another's history. */
function limiterOver(
  policy: Policy,
  counter: { count(now: number): number; add(now: number): void },
) {
  let mitigatedUntil = 0;
  return (now: number, outcome?: boolean) => {
    const allowed = now >= mitigatedUntil && counter.count(now) + 1 <= policy.limit;
    if (outcome ?? allowed) counter.add(now);
    else if (now >= mitigatedUntil) mitigatedUntil = now + policy.mitigationMs;
    return allowed;
  };
}

function exactLog(policy: Policy) {
  const times: number[] = [];
  return limiterOver(policy, {
    add: (now) => times.push(now),
    count(now) {
      while ((times[0] ?? now) <= now - PERIOD_MS) times.shift();
      return times.length;
    },
  });
}

/** The published formula, in which the remaining share comes from the clock alone. */
function clockShare(policy: Policy): Limiter {
  const counts = new Map<number, number>();
  const countAt = (time: number) => counts.get(Math.floor(time / PERIOD_MS)) ?? 0;
  return limiterOver(policy, {
    add: (now) => counts.set(Math.floor(now / PERIOD_MS), countAt(now) + 1),
    count: (now) => countAt(now - PERIOD_MS) * (1 - (now % PERIOD_MS) / PERIOD_MS) + countAt(now),
  });
}

/**
 * Percentages of all requests. `wrong` is against an exact log of what the limiter itself has let
 * through. `apart` is against an exact limiter run alone, so one difference leads to more.
 */
function compare(clients: number[][], policy: Policy, create: (policy: Policy) => Limiter) {
  let [requests, refused, wrong, apart] = [0, 0, 0, 0];
  for (const times of clients) {
    const [limiter, following, alone] = [create(policy), exactLog(policy), exactLog(policy)];
    for (const now of times) {
      const allowed = limiter(now);
      refused += Number(!allowed);
      wrong += Number(allowed !== following(now, allowed));
      apart += Number(allowed !== alone(now));
    }
    requests += times.length;
  }
  const percent = (count: number) => (100 * count) / requests;
  return { requests, refused: percent(refused), wrong: percent(wrong), apart: percent(apart) };
}

const oneIsolate = (policy: Policy) => selvedge(policy, 1);
const policyOf = (limit: number, mitigationMs = 60_000) => ({
  limit,
  periodMs: PERIOD_MS,
  mitigationMs,
});

for (const limit of [100, 300]) {
  const clients = mixedTraffic(seededRandom(limit), CLIENTS, limit);
  const policy = policyOf(limit);
  const ours = compare(clients, policy, oneIsolate);
  section(
    `${limit} a minute, then 60 s of mitigation: ${ours.requests.toLocaleString("en")} requests`,
  );
  figure("refused", ours.refused, "%");
  target("decided differently from an exact log", ours.wrong, { atMost: 0.1 }, "%");
  figure(
    "  the same, with the share from the clock alone",
    compare(clients, policy, clockShare).wrong,
    "%",
  );
  figure("different from an exact limiter run alone", ours.apart, "%");
}

section("Harder cases, at 100 a minute: decided differently from an exact log");
const mixed = mixedTraffic(seededRandom(100), CLIENTS, 100);
const borderline = borderlineTraffic(seededRandom(1), 300, 100);
figure(
  "no mitigation, so floods stay at the limit",
  compare(mixed, policyOf(100, 0), oneIsolate).wrong,
  "%",
);
figure(
  "every client within 20% of the limit",
  compare(borderline, policyOf(100), oneIsolate).wrong,
  "%",
);
const spread = compare(mixed, policyOf(100), (policy) => selvedge(policy, 4));
figure("each client spread over 4 isolates", spread.wrong, "%");
