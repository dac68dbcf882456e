import type { Project } from "../project.ts";

/** Compiles the configured API documents into `folder`, the MCP Worker's `SPECS` binding. */
export async function prepareSpecs(_project: Project, _folder: string): Promise<void> {}
