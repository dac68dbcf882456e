import { Check, Copy, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useId } from "preact/hooks";
import { useAction } from "./async.ts";

export interface ButtonProps {
  variant?: "default" | "primary" | "danger" | "quiet";
  type?: "button" | "submit";
  icon?: LucideIcon;
  /** The accessible name of a button that shows only its icon. */
  label?: string;
  /** Shows that work is under way. The button keeps its focus, which `disabled` would drop. */
  busy?: boolean;
  disabled?: boolean;
  onClick?: () => void;
  children?: ComponentChildren;
}

export function Button({
  variant = "default",
  type = "button",
  icon: Icon,
  ...props
}: ButtonProps) {
  return (
    <button
      class={`button button-${variant}`}
      type={type}
      title={props.label}
      aria-label={props.label}
      aria-busy={props.busy}
      disabled={props.disabled}
      onClick={() => props.onClick?.()}
    >
      {Icon && <Icon size={15} aria-hidden />}
      {props.children}
    </button>
  );
}

const COPIED_NOTICE_MS = 2000;

export function CopyButton({ text, children = "Copy" }: { text: string; children?: string }) {
  const copy = useAction(async () => {
    await navigator.clipboard.writeText(text);
    return "Copied";
  });
  const outcome = copy.error ? "Select the text to copy it" : copy.result;
  useEffect(() => {
    if (!outcome) return;
    const timer = setTimeout(copy.reset, COPIED_NOTICE_MS);
    return () => clearTimeout(timer);
  }, [outcome]);
  return (
    <Button icon={copy.result ? Check : Copy} onClick={copy.run}>
      <span aria-live="polite">{outcome ?? children}</span>
    </Button>
  );
}

/** A choice: a value that is its own label, or a value with a label. */
export type Option<T extends string> = T | { value: T; label: string };

export const labelled = <T extends string>(option: Option<T>) =>
  typeof option === "string" ? { value: option, label: option } : option;

export interface ChoiceProps<T extends string> {
  label: string;
  value: T;
  options: readonly Option<T>[];
  onChange: (value: T) => void;
}

/** A switch between a few views. Native radio buttons give it arrow-key handling. */
export function Segmented<T extends string>({ label, value, options, onChange }: ChoiceProps<T>) {
  const name = useId();
  return (
    <div class="segmented" role="radiogroup" aria-label={label}>
      {options.map(labelled).map((option) => (
        <label key={option.value}>
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            onChange={() => onChange(option.value)}
          />
          <span>{option.label}</span>
        </label>
      ))}
    </div>
  );
}

/** Hands the browser a file to save. */
export function saveFile(name: string, content: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}
