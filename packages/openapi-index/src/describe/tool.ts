import { literal } from "./notes.ts";
import { heading } from "./operation.ts";
import { typeOf } from "./type.ts";

interface Tool {
  name: string;
  summary: string;
  description?: string;
  inputSchema: unknown;
  outputSchema?: unknown;
}

/** An MCP tool as the signature of the call that runs it. `client` is such as `mcp.docs`. */
export function describeTool(tool: Tool, client: string, atLength = false): string {
  const input = typeOf(tool.inputSchema, { direction: "request", atLength });
  const output = typeOf(tool.outputSchema, { direction: "response", atLength });
  const call = `${client}.call(${literal(tool.name)}, ${input})`;
  return `${heading(tool.summary, tool.description)}\n${call}: ${output}`;
}
