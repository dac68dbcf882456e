import type { Feature } from "../http/index.ts";
import { adviceOperation } from "./advice.ts";
import { graphqlOperation } from "./graphql.ts";
import { reportOperations } from "./reports.ts";
import { storageOperations } from "./storage.ts";

export const analytics: Feature = {
  name: "Analytics",
  operations: [...reportOperations, adviceOperation, graphqlOperation, ...storageOperations],
};
