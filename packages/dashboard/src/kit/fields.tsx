import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect } from "preact/hooks";
import { type ChoiceProps, labelled } from "./buttons.tsx";

interface Labelled {
  label: string;
  hint?: ComponentChildren;
}

/** A label and a hint around any control, which takes the attributes that tie it to them. */
export function Field({
  label,
  hint,
  children,
}: Labelled & {
  children: (control: { id: string; "aria-describedby"?: string }) => ComponentChildren;
}) {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, "aria-describedby": hintId })}
      {hint && <small id={hintId}>{hint}</small>}
    </div>
  );
}

interface TextProps extends Labelled {
  value: string;
  onChange: (value: string) => void;
  placeholder?: string;
  required?: boolean;
  /** Monospaced, for paths and expressions. */
  mono?: boolean;
}

interface InputProps extends TextProps {
  type?: "text" | "number" | "password" | "date" | "datetime-local";
  min?: number | string;
  max?: number | string;
  step?: number | "any";
  autocomplete?: string;
  /** The id of a `<datalist>` of suggestions. */
  list?: string;
}

export function TextField({ label, hint, onChange, mono, type = "text", ...input }: InputProps) {
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <input
          {...control}
          {...input}
          // Preact's types pair each input type with its ARIA roles, and reject a union.
          type={type as "text"}
          class={mono ? "mono" : undefined}
          spellcheck={false}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}

export function TextArea({ label, hint, onChange, mono, ...area }: TextProps & { rows?: number }) {
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <textarea
          rows={4}
          {...control}
          {...area}
          class={mono ? "mono" : undefined}
          spellcheck={false}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}

export function Select<T extends string>(props: ChoiceProps<T> & Labelled) {
  return (
    <Field label={props.label} hint={props.hint}>
      {(control) => (
        <select
          {...control}
          value={props.value}
          onChange={(event) => props.onChange(event.currentTarget.value as T)}
        >
          {props.options.map(labelled).map(({ value, label }) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function Checkbox(props: Labelled & { checked: boolean; onChange: (on: boolean) => void }) {
  return (
    <label class="checkbox">
      <input
        type="checkbox"
        checked={props.checked}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      <span>
        {props.label}
        {props.hint && <small>{props.hint}</small>}
      </span>
    </label>
  );
}

export function FileField(props: Labelled & { accept?: string; onChange: (file: File) => void }) {
  return (
    <Field label={props.label} hint={props.hint}>
      {(control) => (
        <input
          {...control}
          type="file"
          accept={props.accept}
          onChange={(event) => {
            const file = event.currentTarget.files?.[0];
            if (file) props.onChange(file);
          }}
        />
      )}
    </Field>
  );
}

/** Stacks its fields, and calls `onSubmit` once the browser's own validation passes. */
export function Form(props: {
  onSubmit: () => void;
  /** Takes no input, for a form that closes when its save ends and would lose it. */
  locked?: boolean;
  children: ComponentChildren;
}) {
  // An inert form drops the focus, which is needed again if the save fails.
  useLayoutEffect(() => {
    const focused = document.activeElement;
    if (props.locked && focused instanceof HTMLElement)
      return () => void setTimeout(() => focused.focus());
  }, [props.locked]);
  return (
    <form
      class="stack"
      inert={props.locked}
      aria-busy={props.locked}
      onSubmit={(event) => {
        event.preventDefault();
        props.onSubmit();
      }}
    >
      {props.children}
    </form>
  );
}
