import { z } from "zod";
import { envName } from "../fields.ts";

export const speedtestKeys = {
  speedtest: z
    .strictObject({
      /** Off, its routes are the site's like any other path. */
      enabled: z.boolean().default(true),
      /** A TURN server that takes time-limited credentials, as coturn's `use-auth-secret` does. */
      turn: z
        .strictObject({
          server: z.string().regex(/^([\w.-]+|\[[\da-f:]+\]):\d{1,5}$/i, "expected host:port"),
          secret_env: envName,
        })
        .optional(),
    })
    .prefault({}),
};
