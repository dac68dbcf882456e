import { asObject } from "@selvedge/openapi-index";
import { type HeldRequest, showRequest, type Verdict } from "../approval/approvals.ts";

/** Characters. More could not be read in a client's dialog, and is never cut to fit one. */
const MAX_QUESTION_LENGTH = 20_000;

/** The form that asks a client's user about requests, if they fit one. */
export function questionAbout(held: HeldRequest[]) {
  const what = held.length === 1 ? "this request" : `these ${held.length} requests`;
  const shown = held.map((request) => `To ${request.target}:\n${showRequest(request)}`);
  const message = [`The agent asks to send ${what}, once.`, ...shown].join("\n\n");
  if (message.length > MAX_QUESTION_LENGTH) return undefined;
  const approve = { type: "boolean", title: `Send ${what}` } as const;
  return {
    message,
    requestedSchema: { type: "object" as const, properties: { approve }, required: ["approve"] },
  };
}

/** None if the user closed the form, which leaves the requests waiting. */
export function verdictOf(answer: unknown): Verdict | undefined {
  const { action, content } = asObject(answer);
  if (action === "accept") return asObject(content).approve === true ? "approved" : "declined";
  return action === "decline" ? "declined" : undefined;
}
