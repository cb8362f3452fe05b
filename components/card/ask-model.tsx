import { useState } from "react";
import type { FormAction } from "@/lib/core/action-result";
import { dataUrl } from "../data/queries";
import { useWorkspace } from "../shell/workspace-context";
import { Badge } from "../ui/badge";
import { Input } from "../ui/field";
import { Form } from "../ui/form";
import { Panel } from "../ui/panel";
import { Text } from "../ui/text";

export function AskModel({ id, model }: { id: number; model: string }) {
  const { slug } = useWorkspace();
  const [answers, setAnswers] = useState<{ question: string; answer: string }[]>([]);

  const ask: FormAction = async ({ question }) => {
    const response = await fetch(dataUrl(slug, `proposals/${id}/why`), {
      method: "POST",
      body: JSON.stringify({ question }),
    });
    const { answer, code, message, issues = [] } = await response.json();
    if (!response.ok) return { ok: false, code, message, issues };
    setAnswers([...answers, { question: String(question), answer }]);
    return { ok: true, value: undefined };
  };

  return (
    <Panel
      title="Ask a model"
      detail={`${model} sees what is on this panel. It can be wrong or misled, and decides nothing.`}
    >
      <ol aria-live="polite" className="divide-y divide-line">
        {answers.map(({ question, answer }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: answers are only ever added
          <li key={index} className="grid grid-cols-1 justify-items-start gap-1 px-3 py-2">
            <span className="font-medium">
              <Text>{question}</Text>
            </span>
            <Badge tone="warn">A model's answer</Badge>
            <Text>{answer}</Text>
          </li>
        ))}
      </ol>
      <Form action={ask} submit="Ask" tone="plain" className="items-start gap-2! p-3 md:grid-cols-[1fr_auto]">
        <Input
          label={<span className="sr-only">Your question</span>}
          name="question"
          required
          maxLength={1_000}
          placeholder="Has this customer had a refund before?"
          className="gap-0!"
        />
      </Form>
    </Panel>
  );
}
