import { imageScreening, type Screening } from "@selvedge/contract/matcher";
import type { Env } from "../env.ts";
import { ApiError, type CheckedSetting } from "../http/index.ts";
import { readDocument } from "../zone/client.ts";
import { fromMatcher } from "./common.ts";

export const screeningSetting: CheckedSetting<Screening> = {
  ...imageScreening,
  /** With a misspelt list, every image would pass. */
  async check({ mode, list }, env) {
    if (mode === "off" || list === null) return;
    // A list in use cannot be deleted, so `fail_closed` can be lifted while the matcher is down.
    if ((await listInUse(env)) === list) return;
    if (!(await fromMatcher(env.MATCHER.getList(list)))) {
      throw new ApiError(400, `There is no hash list named ${list}. Create it first`);
    }
  },
};

export async function listInUse(env: Env): Promise<string | null> {
  const { mode, list } = await readDocument(env, imageScreening);
  return mode === "off" ? null : list;
}
