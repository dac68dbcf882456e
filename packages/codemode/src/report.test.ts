import { expect, test } from "vitest";
import { Gate } from "./gate.ts";
import { Ledger } from "./ledger.ts";
import { DEFAULT_LIMITS } from "./limits.ts";
import { report } from "./report.ts";

test("a long run of writes shares a line, and still names each", () => {
  const ledger = new Ledger(DEFAULT_LIMITS);
  for (let id = 0; id < 12; id++) {
    const intent = { target: "api.shop", method: "DELETE", path: `/orders/${id}`, write: true };
    Object.assign(ledger.enter(intent), { outcome: "answered", status: id < 10 ? 204 : 404 });
  }
  expect(report("", { error: { message: "Failed" } }, new Gate({}, ledger)).content[0]?.text).toBe(
    `Failed
Writes already sent:
- DELETE /orders/{0, 1, 2, 3, 4, 5, 6, 7, 8, 9} (api.shop): 204
- DELETE /orders/10 (api.shop): 404
- DELETE /orders/11 (api.shop): 404`,
  );
});
