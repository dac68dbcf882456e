import type { Scope } from "@selvedge/contract/scopes";
import { Segmented } from "./buttons.tsx";
import { may } from "./session.ts";
import { useChoice } from "./url-state.ts";

interface View<T extends string> {
  value: T;
  label: string;
  /** A token with none of these scopes does not get the view. */
  needs: readonly Scope[];
}

/** A page's view in the URL, and the switch between those that the token may use, if several. */
export function useView<T extends string>(all: readonly [View<T>, ...View<T>[]]) {
  const views = all.filter(({ needs }) => needs.some(may));
  const names = views.map(({ value }) => value);
  const [view, setView] = useChoice("view", names, names[0] ?? all[0].value);
  const picker = views.length > 1 && (
    <Segmented label="View" value={view} options={views} onChange={setView} />
  );
  return { view, picker };
}
