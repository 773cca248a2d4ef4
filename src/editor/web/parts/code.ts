// What every CodeMirror on the page shares. The colours only tell words apart: their meaning is the engine's business.
import { acceptCompletion, autocompletion, closeBrackets, type CompletionSource } from "@codemirror/autocomplete";
import { bracketMatching, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { type EditorView, keymap, tooltips } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { call, type Spot } from "../protocol";
import { currentKind, subject } from "../state/session";

type Colours = [RegExp, string | null][];

const keywords =
  "input output lookup param use function block for as join left full on where otherwise carry then group adjacent by " +
  "distinct sort desc limit when let assert from and or not format namespace type inherits run each in to move convert";
const wordEnd = String.raw`(?![\p{L}\d_.:/-])`;

const definitionColours: Colours = [
  [/^#.*/, "comment"],
  [/^"(\\.|[^"\\])*"?|^'[^']*'?/, "string"],
  [/^`[^`]*`?/, null],
  [/^\$[\p{L}\d_.-]*/u, "labelName"],
  [/^\d+(\.\.(\d+|\*)|\.\d+)?/, "number"],
  [new RegExp(`^(true|false|null)${wordEnd}`, "u"), "number"],
  [new RegExp(`^(${keywords.replaceAll(" ", "|")})${wordEnd}(?!\\s*[={])`, "u"), "keyword"],
  [
    new RegExp(`^(string|int32|int64|decimal|double|boolean|datetime|date|time|list|any)${wordEnd}(?!\\s*=)`, "u"),
    "typeName",
  ],
  [/^\p{Lu}[\p{L}\d_]*(?=\()/u, "className"],
  [/^[@\p{L}_][\p{L}\d_.:/@-]*/u, null],
  [/^[^\s\p{L}]/u, "punctuation"],
];

const dataColours: Colours = [
  [/^<[/?]?[^\s<>/]+|^[/?]?>/, "keyword"],
  [/^"(\\.|[^"\\])*"(?=\s*:)/, "keyword"],
  [/^"(\\.|[^"\\])*"/, "string"],
  [/^[^<>"/?]+/, null],
];

function colouring(colours: Colours): Extension {
  const language = StreamLanguage.define<null>({
    startState: () => null,
    copyState: () => null,
    languageData: { commentTokens: { line: "#" } },
    token(stream) {
      for (const [pattern, colour] of colours) if (stream.match(pattern)) return colour;
      stream.next();
      return null;
    },
  });
  return [language, syntaxHighlighting(classHighlighter)];
}

export const dataColouring = colouring(dataColours);
const definitionColouring = colouring(definitionColours);

/** For the expression at a spot or, if there is none, the whole file. */
export function definitionEditing(spot: () => Spot | null): Extension {
  const source: CompletionSource = async ({ state, pos, explicit }) => {
    const before = state.sliceDoc(0, pos);
    if (currentKind.peek() !== "map" || (!explicit && !/[\p{L}_$@/]$/u.test(before))) return null;
    const { typed, candidates } = await call("complete", { ...subject.peek(), spot: spot(), before });
    const options = candidates.map(({ text, kind, detail }) => {
      return { label: text, type: kind, detail, boost: kind === "function" ? 0 : 1 };
    });
    return { from: pos - typed.length, options, validFor: /^[\p{L}\d_$@:]+$/u };
  };
  return [
    definitionColouring,
    bracketMatching(),
    closeBrackets(),
    tooltips({ parent: document.body }),
    autocompletion({ override: [source], icons: false }),
    keymap.of([{ key: "Tab", run: acceptCompletion }]),
  ];
}

/** Makes the view show `text`, changing as little as it can so that the cursor and the scrolling stay. */
export function showText(view: EditorView, text: string): void {
  const wanted = view.state.toText(text);
  const [old, fresh] = [view.state.doc.toString(), wanted.toString()];
  if (old === fresh) return;
  const shorter = Math.min(old.length, fresh.length);
  let [start, end] = [0, 0];
  while (start < shorter && old[start] === fresh[start]) start++;
  while (start + end < shorter && old.at(-1 - end) === fresh.at(-1 - end)) end++;
  const changes = { from: start, to: old.length - end, insert: wanted.slice(start, fresh.length - end) };
  view.dispatch({ changes, userEvent: "shown" });
}
