import type { Feature } from "../http/index.ts";
import { exportHashes, removeHashes } from "./entries.ts";
import { addImage } from "./images.ts";
import { importHashes } from "./import.ts";
import { listOperations } from "./lists.ts";
import { match } from "./match.ts";
import { screeningSetting } from "./screening.ts";

export const hashLists: Feature = {
  name: "Hash lists",
  operations: [...listOperations, importHashes, exportHashes, removeHashes, addImage, match],
  settings: [screeningSetting],
};
