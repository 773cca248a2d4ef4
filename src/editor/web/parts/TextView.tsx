// The open file as text. Its history is the page's, so that undo crosses between the text and the board.
import { defaultKeymap } from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { type Diagnostic as Mark, lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Text } from "@codemirror/state";
import { drawSelection, EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { effect } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Diagnostic } from "../protocol";
import { change, currentText } from "../state/documents";
import { description, sought } from "../state/session";
import { definitionEditing, showText } from "./code";

const lineAt = (text: Text, line: number) => text.line(Math.max(1, Math.min(line, text.lines)));

function markOf(text: Text, { place, length, message, hint, warning }: Diagnostic): Mark {
  const line = lineAt(text, place.line);
  // The engine counts bytes, and CodeMirror UTF-16 units.
  const bytes = new TextEncoder().encode(line.text);
  const offset = (count: number): number =>
    Math.min(line.to, line.from + new TextDecoder().decode(bytes.slice(0, count)).length);
  const start = Math.max(0, place.column - 1);
  return {
    from: offset(start),
    to: offset(start + length),
    message: hint ? `${message}\n${hint}` : message,
    severity: warning ? "warning" : "error",
  };
}

export function TextView({ path }: { path: string }): VNode {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const doc = currentText.peek() ?? "";
    const view = new EditorView({
      parent: holder.current as HTMLDivElement,
      doc,
      extensions: [
        doc.includes("\r\n") && !/[^\r]\n/.test(doc) ? EditorState.lineSeparator.of("\r\n") : [],
        definitionEditing(() => null),
        EditorView.lineWrapping,
        lineNumbers(),
        lintGutter(),
        drawSelection(),
        highlightActiveLine(),
        indentUnit.of("  "),
        keymap.of([...defaultKeymap, ...searchKeymap]),
        EditorView.contentAttributes.of({ "aria-label": "Text of the file" }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((made) => made.isUserEvent("shown")))
            change(path, state.sliceDoc(), true);
        }),
      ],
    });
    view.focus();
    // A change made by typing comes back here while the view is still busy with it.
    const soon = (work: () => void): void => queueMicrotask(() => view.dom.isConnected && work());
    const stops = [
      effect(() => {
        void currentText.value;
        soon(() => showText(view, currentText.peek() ?? ""));
      }),
      effect(() => {
        const own = (description.value?.problems ?? []).filter(({ diagnostic }) => diagnostic.place.file === path);
        soon(() =>
          view.dispatch(
            setDiagnostics(
              view.state,
              own.map(({ diagnostic }) => markOf(view.state.doc, diagnostic)),
            ),
          ),
        );
      }),
      effect(() => {
        const line = sought.value?.line;
        if (line === undefined) return;
        soon(() => {
          const anchor = lineAt(view.state.doc, line).from;
          view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
          view.focus();
          sought.value = undefined;
        });
      }),
    ];
    return () => {
      for (const stop of stops) stop();
      view.destroy();
    };
  }, [path]);
  return (
    <section class="card text" data-region>
      <div class="code" ref={holder} />
    </section>
  );
}
