import { useAction, useResource, zoneApi } from "../../kit/index.ts";

export interface ZoneSetting<T> {
  /** Undefined until it has been read, or if this token may not read it. */
  value: T | undefined;
  set(value: T): Promise<void>;
  isSaving: boolean;
  error: Error | undefined;
}

/** One of the zone's settings: `useSetting<string>("rocket_loader").set("on")`. */
export function useSetting<T>(id: string): ZoneSetting<T> {
  const path = `/settings/${id}`;
  const setting = useResource((signal) => zoneApi<{ value: T }>(path, { signal }), [id]);
  const save = useAction(async (value: T) => {
    await zoneApi(path, { method: "PATCH", body: { value } });
    setting.reload();
  });
  return { value: setting.data?.value, set: save.run, isSaving: save.pending, error: save.error };
}
