import type { Area } from "@selvedge/contract/scopes";
import { zonePath } from "./api.ts";
import { useAction } from "./async.ts";
import { settingChange, useDocument } from "./document.ts";
import { may } from "./session.ts";

export interface ZoneSetting<T> {
  /** Undefined until it has been read, or if this token may not read it. */
  value: T | undefined;
  mayWrite: boolean;
  set(value: T): Promise<void>;
  isSaving: boolean;
  error: Error | undefined;
}

/** One of the zone's settings: `useSetting<string>("rocket_loader", "speed").set("on")`. */
export function useSetting<T>(id: string, area: Area): ZoneSetting<T> {
  const setting = useDocument<{ value: T }>(
    zonePath(`/settings/${id}`),
    may(`${area}:read`) ? undefined : null,
  );
  const toText = (value: T) => (typeof value === "string" ? value : JSON.stringify(value));
  const save = useAction((value: T) => setting.save(settingChange(value, toText)));
  return {
    value: setting.data?.value,
    mayWrite: may(`${area}:write`),
    set: save.run,
    isSaving: save.pending,
    error: save.error ?? setting.error,
  };
}
