import { describe, expect, it } from "vitest";
import { KeyedLimiter } from "./keyed-limiter.ts";

describe("KeyedLimiter", () => {
  it("allows the limit, then says when to come back", () => {
    const limiter = new KeyedLimiter({ limit: 2, periodMs: 10_000 });
    expect(limiter.take("a", 1_000).allowed).toBe(true);
    expect(limiter.take("a", 4_000).allowed).toBe(true);
    expect(limiter.take("a", 5_000)).toEqual({ allowed: false, retryAfterSeconds: 6 });
    expect(limiter.take("b", 5_000).allowed).toBe(true);
    expect(limiter.take("a", 10_999).allowed).toBe(false);
    expect(limiter.take("a", 11_000).allowed).toBe(true);
  });

  it("charges by cost, and charges nothing for a refusal", () => {
    const limiter = new KeyedLimiter({ limit: 100, periodMs: 1_000 });
    expect(limiter.take("a", 0, 101).allowed).toBe(false);
    expect(limiter.take("a", 0, 60).allowed).toBe(true);
    expect(limiter.take("a", 1, 41).allowed).toBe(false);
    expect([limiter.remaining("a", 1), limiter.remaining("b", 1)]).toEqual([40, 100]);
    expect(limiter.take("a", 2, 40).allowed).toBe(true);
  });

  it("forgets idle keys past its capacity, but not a busy one", () => {
    const limiter = new KeyedLimiter({ limit: 1, periodMs: 1_000, maxKeys: 10 });
    limiter.take("idle", 0);
    limiter.take("busy", 0);
    for (let other = 0; other < 100; other++) {
      limiter.take(`other-${other}`, 0);
      expect(limiter.take("busy", 0).allowed).toBe(false);
    }
    expect(limiter.take("idle", 0).allowed).toBe(true);
  });
});
