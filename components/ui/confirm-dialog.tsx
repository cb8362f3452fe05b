import type { ReactNode } from "react";
import { Button } from "./button";
import { Dialog } from "./dialog";

interface Props {
  title: string;
  confirm: string;
  onConfirm(): void;
  onClose(): void;
  children: ReactNode;
}

/** Asks before something that cannot be taken back. A stray Enter declines. */
export function ConfirmDialog({ title, confirm, onConfirm, onClose, children }: Props) {
  return (
    <Dialog title={title} onClose={onClose}>
      {children}
      <div className="flex flex-wrap gap-2">
        <Button tone="danger" onClick={onConfirm}>
          {confirm}
        </Button>
        <Button data-autofocus tone="quiet" onClick={onClose}>
          Cancel
        </Button>
      </div>
    </Dialog>
  );
}
