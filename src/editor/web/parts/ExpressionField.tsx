// One expression as text. Enter, or leaving it, applies what was typed.
import { history, historyKeymap, standardKeymap } from "@codemirror/commands";
import { Transaction, EditorState } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Spot } from "../protocol";
import { tryEdit } from "../state/session";
import { messageOf } from "../wording";
import { definitionEditing, showText } from "./code";
import { Message } from "./controls";

interface Props {
  spot: Spot;
  /** A node of the function tree, which is being edited in place. */
  node?: number[];
  text: string;
  label: string;
  hint: string;
  onDone?: (byKey: boolean) => void;
}

export function ExpressionField(props: Props): VNode {
  const holder = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const latest = useRef(props);
  const applied = useRef(props.text);
  const [refusal, setRefusal] = useState("");
  latest.current = props;

  useLayoutEffect(() => {
    const apply = async (view: EditorView, byKey: boolean): Promise<void> => {
      const { spot, node, text: before } = latest.current;
      const text = view.state.sliceDoc();
      try {
        if (text !== applied.current) {
          applied.current = text;
          await tryEdit({ action: "write", spot, node, text });
        }
        setRefusal("");
        latest.current.onDone?.(byKey);
      } catch (error) {
        applied.current = before;
        setRefusal(messageOf(error));
      }
    };
    const revert = (view: EditorView): boolean => {
      showText(view, applied.current);
      void apply(view, true);
      return true;
    };
    const view = new EditorView({
      parent: holder.current as HTMLDivElement,
      doc: props.text,
      extensions: [
        definitionEditing(() => latest.current.spot),
        keymap.of([
          { key: "Enter", run: () => (void apply(view, true), true) },
          { key: "Escape", run: revert },
        ]),
        // Undo is the field's own for what is being typed, and the page's once that is used up.
        history(),
        keymap.of([...standardKeymap, ...historyKeymap.map((binding) => ({ ...binding, preventDefault: false }))]),
        EditorState.transactionExtender.of((change) =>
          change.isUserEvent("shown") ? { annotations: Transaction.addToHistory.of(false) } : null,
        ),
        placeholder(props.hint),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": props.label }),
        EditorView.domEventHandlers({ blur: () => void apply(view, false) }),
      ],
    });
    editor.current = view;
    if (props.node) {
      view.focus();
      view.dispatch({ selection: { anchor: 0, head: view.state.doc.length } });
    }
    return () => view.destroy();
  }, []);

  useLayoutEffect(() => {
    const view = editor.current;
    if (view) showText(view, props.text);
    applied.current = view?.state.sliceDoc() ?? props.text;
    setRefusal("");
  }, [props.text]);

  return (
    <div class="field">
      <div class="line" ref={holder} />
      {refusal && (
        <p class="refusal" role="alert">
          <Message text={refusal} />
        </p>
      )}
    </div>
  );
}
