import { useRef, useState } from "preact/hooks";

/** A checkbox that saves itself. It shows the latest click until that click's save has ended. */
export function Toggle(props: {
  label: string;
  checked: boolean;
  disabled?: boolean;
  /** Must not reject. */
  onChange: (on: boolean) => Promise<unknown>;
}) {
  const [wanted, setWanted] = useState<boolean>();
  const clicks = useRef(0);
  async function change(on: boolean) {
    const click = ++clicks.current;
    setWanted(on);
    await props.onChange(on);
    if (click === clicks.current) setWanted(undefined);
  }
  return (
    <input
      type="checkbox"
      aria-label={props.label}
      checked={wanted ?? props.checked}
      disabled={props.disabled}
      onChange={(event) => change(event.currentTarget.checked)}
    />
  );
}
