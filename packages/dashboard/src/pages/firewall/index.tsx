import { Page, TimeRangePicker, useView } from "../../kit/index.ts";
import { Lists } from "../lists/index.tsx";
import { PhaseCards } from "../rules/phase-card.tsx";
import { Activity } from "./activity.tsx";
import "./firewall.css";

const VIEWS = [
  { value: "activity", label: "Activity", needs: ["analytics:read"] },
  { value: "rules", label: "Rules", needs: ["firewall:read"] },
  { value: "lists", label: "Lists", needs: ["firewall:read"] },
] as const;

export function FirewallPage() {
  const { view, picker } = useView(VIEWS);
  return (
    <Page
      title="Firewall"
      description="Every request is scored for attacks. Rules decide what is blocked."
      actions={
        <>
          {view === "activity" && <TimeRangePicker />}
          {picker}
        </>
      }
    >
      {view === "activity" && <Activity />}
      {view === "rules" && <PhaseCards where={({ area }) => area === "firewall"} />}
      {view === "lists" && <Lists of="values" />}
    </Page>
  );
}
