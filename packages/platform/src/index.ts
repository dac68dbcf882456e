export { DeadlineError, withDeadline } from "./deadline.ts";
export { errorMessage, log } from "./log.ts";
export { migrate } from "./migrate.ts";
