export { Challenger, type Clearance } from "./challenger.ts";
export { challengePage } from "./page.ts";
export { CHALLENGE_PATH } from "./work.ts";
