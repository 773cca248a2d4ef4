// Small controls that the whole page shares.
import type { ComponentChildren, VNode } from "preact";
import { Icon, type IconName } from "./Icon";

export const classes = (...names: (string | false | undefined)[]): string => names.filter(Boolean).join(" ");

export function IconButton(props: { icon: IconName; label: string; disabled?: boolean; onClick: () => void }): VNode {
  const { icon, label, ...rest } = props;
  return (
    <button type="button" class="plain square" title={label} aria-label={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}

interface SwitchProps<Value> {
  label: string;
  value: Value;
  options: (readonly [Value, string])[];
  onChange: (value: Value) => void;
}

export function Switch<Value>({ label, value, options, onChange }: SwitchProps<Value>): VNode {
  return (
    <div class="switch" role="group" aria-label={label}>
      {options.map(([option, name]) => (
        <button type="button" key={name} aria-pressed={option === value} onClick={() => onChange(option)}>
          {name}
        </button>
      ))}
    </div>
  );
}

interface SearchProps {
  label: string;
  value: string;
  onInput: (value: string) => void;
  onKeyDown: (event: KeyboardEvent) => void;
}

export function Search({ label, value, onInput, onKeyDown }: SearchProps): VNode {
  return (
    <label class="search">
      <Icon name="search" />
      <input
        type="search"
        placeholder={label}
        aria-label={label}
        value={value}
        spellcheck={false}
        onInput={(event) => onInput(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
    </label>
  );
}

export function Labelled({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    <label class="labelled">
      <span>{label}</span>
      {children}
    </label>
  );
}

export function Options({ values, name }: { values: string[]; name?: (value: string) => string }): VNode {
  return (
    <>
      {values.map((value) => (
        <option key={value} value={value}>
          {name?.(value) ?? value}
        </option>
      ))}
    </>
  );
}

export function Blank({
  icon,
  title,
  children,
}: {
  icon: IconName;
  title: string;
  children?: ComponentChildren;
}): VNode {
  return (
    <div class="blank">
      <Icon name={icon} />
      <strong>{title}</strong>
      {children}
    </div>
  );
}

/** A message of the engine's, in which backticks mark code. */
export function Message({ text }: { text: string }): VNode {
  return <span class="message">{text.split("`").map((part, index) => (index % 2 ? <code>{part}</code> : part))}</span>;
}

/** Moves the focus among the `selector`s inside the element that hears the key. */
export function arrowThrough(selector: string): (event: KeyboardEvent) => void {
  return (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const items = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>(selector)];
    const index = items.indexOf(event.target as HTMLElement);
    if (!step || index < 0) return;
    event.preventDefault();
    items[index + step]?.focus();
  };
}

export function focusOn(selector: string): void {
  requestAnimationFrame(() => document.querySelector<HTMLElement>(selector)?.focus());
}
