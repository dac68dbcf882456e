import { type ComponentChildren, createContext } from "preact";
import { useContext, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Action } from "./async.ts";
import { Button } from "./buttons.tsx";
import { Row } from "./layout.tsx";
import { InputError, keysOf, type Path, sentenceOf, startsWith } from "./problems.ts";
import { Notice } from "./states.tsx";

interface FieldEntry {
  /** The ID of its control. */
  id: string;
  label: string;
  path?: string[];
}

/** Sentences by the ID of the field that they stand beside. Those for the notice have none. */
type Placed = { id?: string; sentence: string }[];

const FormContext = createContext({
  fields: new Set<FieldEntry>(),
  refused: [] as Placed,
  checked: [] as Placed,
});

/** A form's only field, or the narrowest that holds `path`, or else the first that `path` holds. */
function fieldAt(path: string[], fields: Set<FieldEntry>) {
  const named = [...fields].flatMap((field) => (field.path ? { ...field, path: field.path } : []));
  if (named.length === 1) return named[0];
  const [holder] = named
    .filter((field) => startsWith(path, field.path))
    .sort((a, b) => b.path.length - a.path.length);
  return holder ?? named.find((field) => path.length > 0 && startsWith(field.path, path));
}

function place(error: Error | undefined, fields: Set<FieldEntry>): Placed {
  if (!(error instanceof InputError)) return error ? [{ sentence: error.message }] : [];
  return error.problems.map((problem) => {
    const field = fieldAt(problem.path, fields);
    return { id: field?.id, sentence: sentenceOf(problem, field) };
  });
}

const sentencesAt = (id: string | undefined, placed: Placed) => [
  ...new Set(placed.filter((each) => each.id === id).map(({ sentence }) => sentence)),
];

/** What the form around a field has against its `value`. An edit clears it. */
export function useFieldErrors(id: string, label: string, path: Path | undefined, value: unknown) {
  const { fields, refused, checked } = useContext(FormContext);
  useLayoutEffect(() => {
    const entry = { id, label, path: path === undefined ? undefined : keysOf(path) };
    fields.add(entry);
    return () => void fields.delete(entry);
  }, [label, JSON.stringify(path)]);
  const valueRefused = useMemo(() => value, [refused]);
  const valueChecked = useMemo(() => value, [checked]);
  const sentences = value === valueRefused ? sentencesAt(id, refused) : [];
  return sentences.length === 0 && value === valueChecked ? sentencesAt(id, checked) : sentences;
}

interface FormProps {
  /** What submitting does. Its error is shown, and takes the focus to the field at fault. */
  action?: Pick<Action<[], unknown>, "run" | "pending" | "error">;
  /** The error of a check that runs as one types. It is shown too, but leaves the focus alone. */
  check?: Error;
  /** The text of the main button. */
  submit?: string;
  /** Other buttons, beside it. */
  buttons?: ComponentChildren;
  /** Takes no input while saving: for a form that then closes, and would lose it. */
  locks?: boolean;
  children: ComponentChildren;
}

/**
 * Stacks its fields, and shows each error once: beside its field, or else above the buttons.
 *
 * @example
 * <Form action={useAction(() => api("/things", { body: { name } }))} submit="Create">
 *   <TextField label="Name" path="name" value={name} onChange={setName} />
 * </Form>
 */
export function Form({ action, check, submit, buttons, locks, children }: FormProps) {
  const form = useRef<HTMLFormElement>(null);
  const [fields] = useState(() => new Set<FieldEntry>());
  /** What the browser's own validation found, which keeps the form from being sent. */
  const [invalid, setInvalid] = useState<Placed>();
  const answered = useMemo(() => place(action?.error, fields), [action?.error]);
  const checked = useMemo(() => place(check, fields), [check]);
  const refused = invalid ?? answered;
  const isLocked = locks && action?.pending;

  // An inert form drops the focus, which is needed again if the save fails.
  const sender = useRef<Element>(null);
  useLayoutEffect(() => {
    const focused = document.activeElement;
    const isTypingElsewhere = focused?.matches("input, textarea") && focused !== sender.current;
    if (refused.length === 0 || isTypingElsewhere) return;
    const controls = [...(form.current?.elements ?? [])];
    const target =
      controls.find((each) => refused.some(({ id }) => id === each.id)) ?? sender.current;
    if (target instanceof HTMLElement) target.focus();
    const shown = refused.some(({ id }) => id) ? target : form.current?.lastElementChild;
    shown?.scrollIntoView({ block: "center" });
  }, [refused]);

  function send(event: Event) {
    event.preventDefault();
    sender.current = document.activeElement;
    const controls = form.current?.querySelectorAll<HTMLInputElement>(":invalid") ?? [];
    const found = Array.from(controls, (each) => ({
      id: each.id,
      sentence: each.validationMessage,
    }));
    setInvalid(found.length > 0 ? found : undefined);
    if (found.length === 0) action?.run();
  }

  const unplaced = sentencesAt(undefined, [...refused, ...checked]);
  return (
    <form ref={form} class="stack" noValidate inert={isLocked} aria-busy={isLocked} onSubmit={send}>
      <FormContext.Provider value={{ fields, refused, checked }}>{children}</FormContext.Provider>
      {unplaced.length > 0 && <Notice tone="bad">{unplaced.join("\n")}</Notice>}
      {(submit || buttons) && (
        <Row>
          {submit && (
            <Button type="submit" variant="primary" busy={action?.pending}>
              {submit}
            </Button>
          )}
          {buttons}
        </Row>
      )}
    </form>
  );
}
