// The frames of dialogs and questions. The browser's own <dialog> keeps the focus inside and gives it back.
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { closeDialog, type Question } from "../state/prompts";
import { messageOf } from "../wording";
import { arrowThrough, Message } from "./controls";

export function Modal({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}): VNode {
  const frame = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = frame.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  return (
    <dialog ref={frame} aria-label={title} onCancel={onClose}>
      <h1>
        <Message text={title} />
      </h1>
      {children}
    </dialog>
  );
}

interface FormProps {
  title: string;
  action: string;
  refusal?: string;
  /** Gets the text of each field by its name. The dialog closes unless this fails. */
  onSubmit: (field: (name: string) => string) => Promise<void> | void;
  children: ComponentChildren;
}

export function FormDialog({ title, action, onSubmit, children, ...first }: FormProps): VNode {
  const [refusal, setRefusal] = useState(first.refusal ?? "");
  const submit = async (form: HTMLFormElement): Promise<void> => {
    const data = new FormData(form);
    try {
      await onSubmit((name) => ((data.get(name) as string | null) ?? "").trim());
      closeDialog();
    } catch (error) {
      setRefusal(messageOf(error));
    }
  };
  return (
    <Modal title={title} onClose={closeDialog}>
      <form onSubmit={(event) => (event.preventDefault(), void submit(event.currentTarget))}>
        {children}
        {refusal && (
          <p class="refusal" role="alert">
            <Message text={refusal} />
          </p>
        )}
        <div class="actions">
          <button type="button" onClick={closeDialog}>
            Cancel
          </button>
          <button class="primary">{action}</button>
        </div>
      </form>
    </Modal>
  );
}

export function QuestionDialog({ text, answers, settle }: Question): VNode {
  return (
    <Modal title={text} onClose={() => settle(undefined)}>
      <div class="answers" onKeyDown={arrowThrough("button")}>
        {answers.map(({ id, label, detail }) => (
          <button key={id} class="plain" onClick={() => settle(id)}>
            <b>{label}</b>
            <span>{detail}</span>
          </button>
        ))}
      </div>
      <div class="actions">
        <button onClick={() => settle(undefined)}>Cancel</button>
      </div>
    </Modal>
  );
}
