import { describe, expect, it } from "vitest";
import { type Counter, expiryOf, type Policy, settle } from "./ledger.ts";
import { Replica } from "./replica.ts";

const throttle: Policy = { limit: 4, periodMs: 10_000, mitigationMs: 0 };
const penalty: Policy = { ...throttle, mitigationMs: 60_000 };

/** Sends `count` requests and returns how many were let through. */
function send(replica: Replica, policy: Policy, now: number, count: number): number {
  let allowed = 0;
  for (let sent = 0; sent < count; sent++) {
    if (!replica.check("key", policy, now, 1).allowed) continue;
    replica.count("key", policy, now, 1);
    allowed++;
  }
  return allowed;
}

function createLedger() {
  let stored: Counter | undefined;
  const receive = (replica: Replica, now: number): Counter => {
    for (const report of replica.drain()) stored = settle(stored, report, now);
    if (!stored) throw new Error("nothing was reported");
    return stored;
  };
  const sync = (replica: Replica, now: number) => replica.absorb("key", receive(replica, now));
  return { receive, sync };
}

describe("Replica", () => {
  it("holds the limit without hearing from the ledger", () => {
    const replica = new Replica();
    expect(send(replica, throttle, 0, 3)).toBe(3);
    replica.drain();
    expect(send(replica, throttle, 1, 9)).toBe(1);
    expect(send(replica, throttle, 10_001, 9)).toBe(4);
  });

  it("refuses for the whole mitigation, which retries do not extend", () => {
    const replica = new Replica();
    send(replica, penalty, 0, 5);
    expect(replica.check("key", penalty, 45_000, 1)).toEqual({
      allowed: false,
      retryAfterSeconds: 15,
    });
    expect(send(replica, penalty, 60_000, 1)).toBe(1);
  });

  it("names the end of the window when that outlasts the mitigation", () => {
    const policy = { ...throttle, mitigationMs: 1_000 };
    const replica = new Replica();
    send(replica, policy, 0, 4);
    expect(replica.check("key", policy, 0, 1)).toEqual({ allowed: false, retryAfterSeconds: 10 });
  });

  it("shares counts between isolates", () => {
    const [a, b, ledger] = [new Replica(), new Replica(), createLedger()];
    send(a, throttle, 0, 2);
    send(b, throttle, 0, 1);
    ledger.sync(a, 1);
    ledger.sync(b, 1);
    expect(send(b, throttle, 2, 9)).toBe(1);
  });

  it("passes a mitigation on to an isolate that never saw the excess", () => {
    const [a, b, ledger] = [new Replica(), new Replica(), createLedger()];
    send(a, penalty, 0, 5);
    ledger.sync(a, 1);
    expect(send(b, penalty, 30_000, 1)).toBe(1);
    ledger.sync(b, 30_001);
    expect(send(b, penalty, 30_002, 1)).toBe(0);
  });

  it("mitigates a key that passes the limit only in sum", () => {
    const [a, b, ledger] = [new Replica(), new Replica(), createLedger()];
    send(a, penalty, 0, 3);
    send(b, penalty, 0, 3);
    ledger.sync(a, 1);
    const counter = ledger.receive(b, 1);
    expect(counter.mitigatedUntil).toBe(60_001);
    expect(expiryOf(counter, penalty)).toBe(60_001);
  });

  it("counts each hit once when answers come late, twice and out of order", () => {
    const [replica, ledger] = [new Replica(), createLedger()];
    send(replica, throttle, 0, 1);
    const first = ledger.receive(replica, 0);
    send(replica, throttle, 1, 1);
    const second = ledger.receive(replica, 1);
    send(replica, throttle, 2, 1);
    for (const answer of [second, first, second]) replica.absorb("key", answer);
    expect(send(replica, throttle, 3, 9)).toBe(1);
  });
});
