import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useAction } from "./async.ts";
import { Button, type ButtonProps } from "./buttons.tsx";
import { Row } from "./layout.tsx";
import { ErrorNotice } from "./states.tsx";

/** A modal, open while it is rendered. The browser traps the focus and handles Escape. */
export function Dialog(props: { title: string; onClose: () => void; children: ComponentChildren }) {
  const id = useId();
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    ref.current?.showModal();
    return () => {
      ref.current?.close();
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  // Closing during a save would hide its outcome.
  const isSaving = () => Boolean(ref.current?.querySelector("form[inert]"));
  return (
    <dialog
      ref={ref}
      class="dialog"
      aria-labelledby={id}
      onCancel={(event) => isSaving() && event.preventDefault()}
      onClose={(event) => event.currentTarget.isConnected && props.onClose()}
    >
      <div class="stack">
        <h2 id={id}>{props.title}</h2>
        {props.children}
      </div>
      <Button
        variant="quiet"
        icon={X}
        label="Close"
        onClick={() => isSaving() || props.onClose()}
      />
    </dialog>
  );
}

interface ConfirmProps extends Omit<ButtonProps, "onClick"> {
  /** The dialog's title, such as "Delete this rule?". */
  question: string;
  consequence?: string;
  /** The text of the button that goes ahead. */
  confirm: string;
  onConfirm: () => Promise<unknown>;
}

/** A button that asks before doing something that cannot be undone. */
export function ConfirmButton({
  question,
  consequence,
  confirm,
  onConfirm,
  ...button
}: ConfirmProps) {
  const [open, setOpen] = useState(false);
  const action = useAction(async () => {
    await onConfirm();
    setOpen(false);
  });
  const close = () => {
    setOpen(false);
    action.reset();
  };
  return (
    <>
      <Button {...button} onClick={() => setOpen(true)} />
      {open && (
        <Dialog title={question} onClose={close}>
          {consequence && <p class="muted">{consequence}</p>}
          <ErrorNotice error={action.error} />
          <Row>
            <Button onClick={close}>Cancel</Button>
            <Button variant="danger" busy={action.pending} onClick={action.run}>
              {confirm}
            </Button>
          </Row>
        </Dialog>
      )}
    </>
  );
}
