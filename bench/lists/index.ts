import { throughGateway } from "./gateway.ts";
import { lookups } from "./lookups.ts";

await lookups();
await throughGateway();
