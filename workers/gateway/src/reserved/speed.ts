import type { Handler } from "../visit.ts";
import { forward } from "./forward.ts";

export function speedRoute(path: string): Handler | undefined {
  const ours = path === "/__down" || path === "/__up" || path.startsWith("/_edge/speed/");
  return ours ? (visit) => forward(visit, "SPEEDTEST") : undefined;
}
