import { adviceOperations } from "../advice/index.ts";
import type { Feature } from "../http/index.ts";
import { alertOperations } from "./alerts.ts";
import { graphqlOperation } from "./graphql.ts";
import { reportOperations } from "./reports.ts";
import { storageOperations } from "./storage.ts";

export const analytics: Feature = {
  name: "Analytics",
  operations: [
    ...reportOperations,
    ...adviceOperations,
    graphqlOperation,
    ...storageOperations,
    ...alertOperations,
  ],
};
