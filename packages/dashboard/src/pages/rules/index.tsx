import { Page, Segmented, useChoice } from "../../kit/index.ts";
import { Lists } from "../lists/index.tsx";
import { PageRules } from "./page-rules.tsx";
import { PhaseCards } from "./phase-card.tsx";
import { TraceView } from "./trace.tsx";
import "./rules.css";

const VIEWS = [
  { value: "rules", label: "Traffic rules" },
  { value: "page-rules", label: "Page Rules" },
  { value: "lists", label: "Redirect lists" },
  { value: "trace", label: "Trace" },
] as const;

const VIEW_NAMES = VIEWS.map(({ value }) => value);

export function RulesPage() {
  const [view, setView] = useChoice("view", VIEW_NAMES, "rules");
  return (
    <Page
      title="Rules"
      description="Redirects, rewrites, headers, origins and caching, in the order that they run."
      actions={<Segmented label="View" value={view} options={VIEWS} onChange={setView} />}
    >
      {view === "rules" && <PhaseCards where={({ area }) => area !== "firewall"} />}
      {view === "page-rules" && <PageRules />}
      {view === "lists" && <Lists of="redirects" />}
      {view === "trace" && <TraceView />}
    </Page>
  );
}
