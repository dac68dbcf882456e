import { z } from "zod";

export const hashListsKeys = {
  hash_lists: z
    .strictObject({
      /** Memory for indexes, in each isolate. The least holds one shard; the most, what Wasm can. */
      memory_mb: z.int().min(44).max(3500).optional(),
    })
    .prefault({}),
};
