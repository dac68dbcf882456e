/** One simulated hour. A client is the sorted times of its requests, in milliseconds. */
const DURATION_MS = 3_600_000;

type Random = () => number;

const between = (random: Random, low: number, high: number) => low * (high / low) ** random();
const wait = (random: Random, meanMs: number) => -Math.log(1 - random()) * meanMs;

/** Loads pages of 1 to 60 requests within two seconds, and reads each for 30 s on average. */
function browser(random: Random): number[] {
  const times: number[] = [];
  let now = random() * DURATION_MS;
  do {
    const requests = Math.floor(between(random, 1, 61));
    for (let sent = 0; sent < requests; sent++) times.push(now + random() * 2000);
    now += wait(random, 30_000);
  } while (random() < 0.8);
  return times;
}

/** Sends at random, at a mean rate per minute, for 1 to 30 minutes. */
function program(random: Random, perMinute: number): number[] {
  const times: number[] = [];
  const start = random() * DURATION_MS;
  const end = start + between(random, 60_000, 1_800_000);
  for (let now = start; now < end; now += wait(random, 60_000 / perMinute)) times.push(now);
  return times;
}

function client(times: number[]): number[] {
  return times.map(Math.floor).sort((a, b) => a - b);
}

/** 95% browsers, 4.5% API clients at up to the limit, and 0.5% at 1 to 30 times the limit. */
export function mixedTraffic(random: Random, clients: number, limitPerMinute: number): number[][] {
  return Array.from({ length: clients }, () => {
    const kind = random();
    if (kind < 0.95) return client(browser(random));
    const share = kind < 0.995 ? between(random, 0.01, 1) : between(random, 1, 30);
    return client(program(random, share * limitPerMinute));
  });
}

/** The worst case for any estimate: every client stays within a fifth of the limit. */
export function borderlineTraffic(random: Random, clients: number, limitPerMinute: number) {
  return Array.from({ length: clients }, () =>
    client(program(random, between(random, 0.8, 1.2) * limitPerMinute)),
  );
}
