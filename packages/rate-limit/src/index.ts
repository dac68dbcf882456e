export { clientKey } from "./client-key.ts";
export { type Budget, type Decision, KeyedLimiter } from "./keyed-limiter.ts";
export { type Counter, expiryOf, type Policy, type Report, settle } from "./ledger.ts";
export { Replica } from "./replica.ts";
export { SlidingWindow } from "./sliding-window.ts";
