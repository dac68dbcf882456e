import "./agents.css";
import { isAdmin, may, Page } from "../../kit/index.ts";
import { Approvals } from "./approvals.tsx";
import { AuditLog } from "./audit-log.tsx";
import { Grants } from "./grants.tsx";

export function AgentsPage() {
  return (
    <Page
      title="Agents"
      description={
        <>
          Give an MCP client <code>{location.origin}/mcp</code>, and it asks you for access.
        </>
      }
    >
      {isAdmin() && <Approvals />}
      {may("tokens:read") && <Grants />}
      {may("audit:read") && <AuditLog />}
    </Page>
  );
}
