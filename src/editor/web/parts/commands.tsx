// What can be done from anywhere on the page, and the keys for it.
import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { takeCargo } from "../state/carrying";
import { redo, saveAll, undo } from "../state/documents";
import { attempt, closeDialog, dialog, notice, question, tell } from "../state/prompts";
import { currentKind, inTurn, record, sampleValues, trial, view } from "../state/session";
import { Modal } from "./Modal";
import { RunDialog } from "./RunDialog";

export const showsFiles = signal(true);

function stepRecord(step: number): void {
  record.value = Math.max(0, Math.min(record.value + step, (sampleValues.value.value?.records ?? 1) - 1));
}

function stepRegion(step: number): void {
  const regions = [...document.querySelectorAll("[data-region]")];
  const index = regions.findIndex((region) => region.contains(document.activeElement));
  const region = regions.at((index + step) % regions.length);
  const stops = [".rows", ".slot[tabindex='0']", ".cm-content", "[aria-current=true]", "input", "button:enabled"];
  stops
    .map((stop) => region?.querySelector<HTMLElement>(stop))
    .find(Boolean)
    ?.focus();
}

/** A field applies what was typed when it loses the focus. */
function applyTyping(): void {
  const field = document.activeElement as HTMLElement | null;
  field?.blur();
  field?.focus();
}

export const commands = {
  save: (): void => (applyTyping(), attempt(inTurn(saveAll))),
  undo: (): void => attempt(inTurn(undo)),
  redo: (): void => attempt(inTurn(redo)),
  switchView: (): void => void (view.value = view.value === "text" ? "design" : "text"),
  toggleFiles: (): void => void (showsFiles.value = !showsFiles.value),
  showKeys: (): void => void (dialog.value = <Keys />),
  run: (): void => {
    if (currentKind.value === "map" && trial.value.files[""]) dialog.value = <RunDialog />;
    else tell("Open a map and choose a sample to run it on.", "bad");
  },
};

const everywhere: Record<string, [string, () => void]> = {
  "Ctrl+S": ["Save all", commands.save],
  "Ctrl+Z": ["Undo", commands.undo],
  "Ctrl+Shift+Z": ["Redo", commands.redo],
  "Ctrl+Y": ["", commands.redo],
  "Ctrl+E": ["Switch between design and text", commands.switchView],
  "Ctrl+Enter": ["Run on the whole sample", commands.run],
  "Ctrl+B": ["Show or hide the files", commands.toggleFiles],
  F6: ["Next panel", () => stepRegion(1)],
  "Shift+F6": ["Previous panel", () => stepRegion(-1)],
  F8: ["Next record", () => stepRecord(1)],
  "Shift+F8": ["Previous record", () => stepRecord(-1)],
  F1: ["These keys", commands.showKeys],
};

const inTrees = [
  ["Arrows", "Move, fold and unfold"],
  ["/", "Search the tree, or the functions"],
  ["Space", "Pick an input up, or drop it on an output, a key or a slot"],
  ["Enter", "Carry an input to the output; edit an element or a slot"],
  ["Delete", "Remove a mapping, a node or an element"],
  ["+", "Add a child to a structure's element"],
  ["Ctrl+D", "Copy a structure's element"],
];

function Keys(): VNode {
  const keys = [...inTrees, ...Object.entries(everywhere).map(([key, [meaning]]) => [key, meaning])];
  return (
    <Modal title="Keyboard" onClose={closeDialog}>
      <dl class="keys">
        {keys.map(
          ([key, meaning]) =>
            meaning && (
              <>
                <dt>
                  <kbd>{key}</kbd>
                </dt>
                <dd>{meaning}</dd>
              </>
            ),
        )}
      </dl>
      <div class="actions">
        <a href="licences.txt" target="_blank" class="spring">
          Licences
        </a>
        <button autofocus onClick={closeDialog}>
          Close
        </button>
      </div>
    </Modal>
  );
}

export function pressKey(event: KeyboardEvent): void {
  if (event.defaultPrevented || dialog.value || question.value) return;
  if (event.key === "Escape") {
    takeCargo();
    notice.value = undefined;
  }
  const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
  const name = `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.shiftKey ? "Shift+" : ""}${key}`;
  const command = event.altKey ? undefined : everywhere[name]?.[1];
  if (!command) return;
  event.preventDefault();
  command();
}
