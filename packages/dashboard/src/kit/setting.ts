import { zonePath } from "./api.ts";
import { useAction } from "./async.ts";
import { settingChange, useDocument } from "./document.ts";

export interface ZoneSetting<T> {
  /** Undefined until it has been read, or if this token may not read it. */
  value: T | undefined;
  set(value: T): Promise<void>;
  isSaving: boolean;
  error: Error | undefined;
}

/** One of the zone's settings: `useSetting<string>("rocket_loader").set("on")`. */
export function useSetting<T>(id: string): ZoneSetting<T> {
  const setting = useDocument<{ value: T }>(zonePath(`/settings/${id}`));
  const toText = (value: T) => (typeof value === "string" ? value : JSON.stringify(value));
  const save = useAction((value: T) => setting.save(settingChange(value, toText)));
  return { value: setting.data?.value, set: save.run, isSaving: save.pending, error: save.error };
}
