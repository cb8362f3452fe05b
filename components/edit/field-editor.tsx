import { isNumber, type Json } from "@/lib/core/json/value";
import { spellOutHidden } from "@/lib/core/view/hidden-characters";
import { Input, Select, Textarea } from "../ui/field";

interface Props {
  label: string;
  original: Json;
  text: string;
  problem: string | undefined;
  onChange(text: string): void;
}

export function FieldEditor({ label, original, text, problem, onChange }: Props) {
  const common = {
    label: spellOutHidden(label),
    problem,
    value: text,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };
  if (typeof original === "boolean") {
    return (
      <Select {...common}>
        <option>true</option>
        <option>false</option>
      </Select>
    );
  }
  if (isNumber(original)) return <Input {...common} inputMode="decimal" autoComplete="off" />;
  return typeof original === "string" ? (
    <Textarea {...common} rows={text.includes("\n") ? 6 : 1} />
  ) : (
    <Textarea {...common} rows={1} code hint='JSON: put text in "quotes".' />
  );
}
