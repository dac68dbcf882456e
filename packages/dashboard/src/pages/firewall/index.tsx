import { Page, Segmented, TimeRangePicker, useChoice } from "../../kit/index.ts";
import { Lists } from "../lists/index.tsx";
import { PhaseCards } from "../rules/phase-card.tsx";
import { Activity } from "./activity.tsx";
import "./firewall.css";

const VIEWS = [
  { value: "activity", label: "Activity" },
  { value: "rules", label: "Rules" },
  { value: "lists", label: "Lists" },
] as const;

const VIEW_NAMES = VIEWS.map(({ value }) => value);

export function FirewallPage() {
  const [view, setView] = useChoice("view", VIEW_NAMES, "activity");
  return (
    <Page
      title="Firewall"
      description="Every request is scored for attacks. Rules decide what is blocked."
      actions={
        <>
          {view === "activity" && <TimeRangePicker />}
          <Segmented label="View" value={view} options={VIEWS} onChange={setView} />
        </>
      }
    >
      {view === "activity" && <Activity />}
      {view === "rules" && <PhaseCards where={({ area }) => area === "firewall"} />}
      {view === "lists" && <Lists of="values" />}
    </Page>
  );
}
