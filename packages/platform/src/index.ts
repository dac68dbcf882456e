export { bearerToken } from "./bearer.ts";
export { DeadlineError, withDeadline } from "./deadline.ts";
export { discardBody } from "./discard-body.ts";
export { errorMessage, log } from "./log.ts";
export { migrate } from "./migrate.ts";
