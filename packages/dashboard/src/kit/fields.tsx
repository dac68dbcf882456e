import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { type ChoiceProps, labelled } from "./buttons.tsx";
import { useFieldErrors } from "./form.tsx";
import type { Path } from "./problems.ts";

interface Labelled {
  label: string;
  hint?: ComponentChildren;
}

interface FieldProps extends Labelled {
  /** The part of the request that it fills, whose errors it shows. */
  path?: Path;
}

interface ControlAttributes {
  id: string;
  "aria-describedby"?: string;
  "aria-invalid"?: true;
}

/** The attributes that tie a control to its errors and hint, and those two as elements. */
function useField({ label, hint, path, value }: FieldProps & { value?: unknown }) {
  const id = useId();
  const sentences = useFieldErrors(id, label, path, value);
  const errorId = sentences.length > 0 ? `${id}-error` : undefined;
  const hintId = hint ? `${id}-hint` : undefined;
  const control: ControlAttributes = {
    id,
    "aria-describedby": [errorId, hintId].join(" ").trim() || undefined,
    "aria-invalid": errorId ? true : undefined,
  };
  const notes = (
    <>
      {errorId && (
        <div id={errorId} class="field-error" role="alert">
          {sentences.map((error) => (
            <FieldError key={error} error={error} />
          ))}
        </div>
      )}
      {hint && <small id={hintId}>{hint}</small>}
    </>
  );
  return { control, notes };
}

/** A label, errors and a hint around any control, which takes the attributes that tie it to them. */
export function Field(
  props: FieldProps & {
    value?: unknown;
    children: (control: ControlAttributes) => ComponentChildren;
  },
) {
  const { control, notes } = useField(props);
  return (
    <div class="field">
      <label for={control.id}>{props.label}</label>
      {props.children(control)}
      {notes}
    </div>
  );
}

/** Several controls that make up one value. */
export function FieldGroup(props: FieldProps & { value: unknown; children: ComponentChildren }) {
  const { control, notes } = useField(props);
  return (
    <fieldset {...control} class="field" aria-label={props.label} tabIndex={-1}>
      {notes}
      {props.children}
    </fieldset>
  );
}

/** An error in an expression goes on with an excerpt, and a line of carets under the mistake. */
function FieldError({ error }: { error: string }) {
  const [sentence, excerpt = "", carets] = error.split("\n");
  const [start, end] = [carets?.indexOf("^"), carets?.length];
  const characters = [...excerpt];
  return (
    <p>
      {sentence}
      {excerpt && (
        <code>
          {characters.slice(0, start).join("")}
          <mark>{characters.slice(start, end).join("") || " "}</mark>
          {characters.slice(end).join("")}
        </code>
      )}
    </p>
  );
}

interface TextProps extends FieldProps {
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
  /** Why the form cannot be sent with this value. */
  objection?: string;
}

export function TextField(props: InputProps) {
  const { label, hint, path, onChange, mono, objection = "", type = "text", ...input } = props;
  return (
    <Field {...props}>
      {(control) => (
        <input
          {...control}
          {...input}
          ref={(element) => element?.setCustomValidity(objection)}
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

export function TextArea(props: TextProps & { rows?: number }) {
  const { label, hint, path, onChange, mono, ...area } = props;
  return (
    <Field {...props}>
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

export function Select<T extends string>(props: ChoiceProps<T> & FieldProps) {
  return (
    <Field {...props}>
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

export function FileField(props: FieldProps & { value?: File; onChange: (file?: File) => void }) {
  return (
    <Field {...props}>
      {(control) => (
        <input
          {...control}
          type="file"
          onChange={(event) => props.onChange(event.currentTarget.files?.[0])}
        />
      )}
    </Field>
  );
}
