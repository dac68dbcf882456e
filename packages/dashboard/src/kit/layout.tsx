import type { ComponentChildren } from "preact";
import { useEffect, useId } from "preact/hooks";

interface Titled {
  title: string;
  description?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function Page({ title, description, actions, children }: Titled) {
  useEffect(() => {
    document.title = `${title} · Selvedge`;
  }, [title]);
  return (
    <div class="page">
      <header class="heading">
        <div>
          <h1>{title}</h1>
          {description && <p class="muted">{description}</p>}
        </div>
        {actions && <Row>{actions}</Row>}
      </header>
      {children}
    </div>
  );
}

export function Card({ title, description, actions, children }: Titled) {
  const id = useId();
  return (
    <section class="card" aria-labelledby={id}>
      <header class="heading">
        <div>
          <h2 id={id}>{title}</h2>
          {description && <p class="muted">{description}</p>}
        </div>
        {actions && <Row>{actions}</Row>}
      </header>
      {children}
    </section>
  );
}

/** Columns that collapse as the screen narrows. */
export function Grid({ columns = 2, children }: { columns?: 2 | 3; children: ComponentChildren }) {
  return <div class={`grid grid-${columns}`}>{children}</div>;
}

export const Row = ({ children }: { children: ComponentChildren }) => (
  <div class="row">{children}</div>
);

export const Stack = ({ children }: { children: ComponentChildren }) => (
  <div class="stack">{children}</div>
);

/** A row of headline figures, each a `Stat`. */
export const Stats = ({ children }: { children: ComponentChildren }) => (
  <dl class="stats">{children}</dl>
);

export function Stat(props: { label: string; value: ComponentChildren; hint?: ComponentChildren }) {
  return (
    <div class="stat">
      <dt>{props.label}</dt>
      <dd class="stat-value">{props.value}</dd>
      {props.hint && <dd class="muted">{props.hint}</dd>}
    </div>
  );
}

export type Tone = "neutral" | "info" | "good" | "warn" | "bad";

export function Badge({
  tone = "neutral",
  children,
}: {
  tone?: Tone;
  children: ComponentChildren;
}) {
  return <span class={`badge tone-${tone}`}>{children}</span>;
}
