import { accuracy } from "./accuracy.ts";
import { speed } from "./speed.ts";

await speed();
accuracy();
