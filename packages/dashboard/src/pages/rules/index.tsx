import type { Scope } from "@selvedge/contract/scopes";
import { Page, useView } from "../../kit/index.ts";
import { Lists } from "../lists/index.tsx";
import { PageRules } from "./page-rules.tsx";
import { PhaseCards } from "./phase-card.tsx";
import { TraceView } from "./trace.tsx";
import "./rules.css";

/** The scopes of the traffic rules' phases. */
const TRAFFIC_SCOPES = (
  ["cache", "redirects", "transforms", "origin", "config", "errors"] as const
).map((name) => `rules.${name}:read` as const);

const VIEWS = [
  { value: "rules", label: "Traffic rules", needs: TRAFFIC_SCOPES },
  { value: "page-rules", label: "Page Rules", needs: ["rules.page:read"] },
  { value: "lists", label: "Redirect lists", needs: ["rules.redirects:read"] },
  { value: "trace", label: "Trace", needs: ["rules.trace:read"] },
] as const;

export const RULES_SCOPES = [...new Set(VIEWS.flatMap(({ needs }): readonly Scope[] => needs))];

export function RulesPage() {
  const { view, picker } = useView(VIEWS);
  return (
    <Page
      title="Rules"
      description="Redirects, rewrites, headers, origins and caching, in the order that they run."
      actions={picker}
    >
      {view === "rules" && <PhaseCards where={({ area }) => area !== "firewall"} />}
      {view === "page-rules" && <PageRules />}
      {view === "lists" && <Lists of="redirects" />}
      {view === "trace" && <TraceView />}
    </Page>
  );
}
