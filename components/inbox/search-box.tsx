import { clsx } from "clsx";
import { useEffect, useRef } from "react";
import { useShortcut } from "../shell/use-shortcut";
import { CONTROL } from "../ui/field";
import { Kbd } from "../ui/kbd";

export function SearchBox({ value, onChange }: { value: string; onChange(value: string): void }) {
  const input = useRef<HTMLInputElement>(null);
  useShortcut("/", () => input.current?.focus());

  // The URL follows the typing a moment late, so it only overrules a box that is not in use.
  useEffect(() => {
    if (input.current && input.current !== document.activeElement) input.current.value = value;
  }, [value]);

  return (
    <search className="relative">
      <input
        ref={input}
        type="text"
        aria-label="Search proposals"
        aria-keyshortcuts="/"
        placeholder="Search all proposals"
        maxLength={200}
        defaultValue={value}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={(event) => ["Escape", "Enter"].includes(event.key) && event.currentTarget.blur()}
        className={clsx(CONTROL, "h-9 pr-9")}
      />
      <span className="pointer-events-none absolute top-2.25 right-2.5 flex text-muted">
        <Kbd decorative>/</Kbd>
      </span>
    </search>
  );
}
