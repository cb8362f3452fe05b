import { type ReactNode, useId } from "react";

interface Props {
  title: ReactNode;
  detail?: ReactNode;
  aside?: ReactNode;
  level?: 2 | 3;
  children: ReactNode;
}

export function Panel({ title, detail, aside, level = 3, children }: Props) {
  const id = useId();
  const Heading = level === 2 ? "h2" : "h3";
  return (
    // biome-ignore lint/a11y/useSemanticElements: a card holds many panels with one title, and landmarks must be unique
    <div role="group" aria-labelledby={id} className="min-w-0 overflow-hidden rounded-lg border border-line">
      <div className="flex min-h-9 flex-wrap items-center gap-x-2 gap-y-1 border-line border-b bg-sunken px-3 py-1.5">
        <Heading id={id} className="wrap-anywhere min-w-0 font-semibold">
          {title}
        </Heading>
        {detail && <span className="wrap-anywhere min-w-0 text-muted">{detail}</span>}
        {aside && <span className="ml-auto flex items-center gap-3">{aside}</span>}
      </div>
      {children}
    </div>
  );
}

export function PanelNote({ children }: { children: ReactNode }) {
  return <p className="px-3 py-2.5 text-muted">{children}</p>;
}
