import type { ComponentChildren } from "preact";
import type { Resource } from "./async.ts";
import { Button } from "./buttons.tsx";
import type { Tone } from "./layout.tsx";

export function Notice({ tone = "info", children }: { tone?: Tone; children: ComponentChildren }) {
  return (
    <div class={`notice tone-${tone}`} role={tone === "bad" ? "alert" : "status"}>
      {children}
    </div>
  );
}

/** Shows nothing without an error, so it can sit in a form unconditionally. */
export function ErrorNotice({ error, retry }: { error: Error | undefined; retry?: () => void }) {
  if (!error) return null;
  return (
    <Notice tone="bad">
      <span>{error.message}</span>
      {retry && <Button onClick={retry}>Try again</Button>}
    </Notice>
  );
}

export function Empty(props: {
  title: string;
  children?: ComponentChildren;
  action?: ComponentChildren;
}) {
  return (
    <div class="empty">
      <strong>{props.title}</strong>
      {props.children && <p class="muted">{props.children}</p>}
      {props.action}
    </div>
  );
}

export const Loading = () => <div class="skeleton" role="status" aria-label="Loading" />;

/** Renders a resource's loading and error states, and its data through `children`. */
export function Async<T>(props: { of: Resource<T>; children: (data: T) => ComponentChildren }) {
  const { data, error, loading, reload } = props.of;
  if (error) return <ErrorNotice error={error} retry={reload} />;
  if (data === undefined) return <Loading />;
  return (
    <div class="stack" aria-busy={loading}>
      {props.children(data)}
    </div>
  );
}
