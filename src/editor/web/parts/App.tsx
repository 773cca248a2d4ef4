// The page's frame.
import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { cargo, pointer } from "../state/carrying";
import { currentPath, drafts, filesOf, folderName, future, past } from "../state/documents";
import { dialog, notice, question } from "../state/prompts";
import { currentKind, described, problems, view } from "../state/session";
import { fileName } from "../wording";
import { Board } from "./Board";
import { commands, showsFiles } from "./commands";
import { Blank, classes, IconButton, Message, Switch } from "./controls";
import { pickFiles, receiveFiles } from "./dialogs";
import { Files, newMap, newStructure } from "./Files";
import { Icon } from "./Icon";
import { Inspector } from "./Inspector";
import { QuestionDialog } from "./Modal";
import { Preview } from "./Preview";
import { ProblemList } from "./Problems";
import { StructureView } from "./StructureView";
import { TextView } from "./TextView";

const dockHeight = signal<number | undefined>(undefined);
const filesOverhead = signal(false);

function switchTheme(): void {
  const root = document.documentElement;
  const dark = root.style.colorScheme
    ? root.style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.style.colorScheme = dark ? "light" : "dark";
}

function Toolbar(): VNode {
  const kind = currentKind.value;
  const unsaved = Object.keys(drafts.value).length;
  return (
    <header class="toolbar">
      <img src="icon.svg" alt="" />
      <b class="brand">Graft</b>
      <IconButton icon="sidebar" label="Show or hide the files" onClick={commands.toggleFiles} />
      <span class="trail">
        {folderName.value}
        {kind && (
          <>
            <i>/</i>
            <b title={currentPath.value}>{fileName(currentPath.value)}</b>
          </>
        )}
      </span>
      {kind && kind !== "job" && (
        <Switch
          label="View"
          value={view.value}
          options={
            [
              ["design", "Design"],
              ["text", "Text"],
            ] as const
          }
          onChange={(to) => (view.value = to)}
        />
      )}
      <span class="spring" />
      <IconButton icon="undo" label="Undo" disabled={past.value.length === 0} onClick={commands.undo} />
      <IconButton icon="redo" label="Redo" disabled={future.value.length === 0} onClick={commands.redo} />
      <IconButton icon="theme" label="Light or dark" onClick={switchTheme} />
      <IconButton icon="keys" label="Keyboard" onClick={commands.showKeys} />
      <button disabled={unsaved === 0} onClick={commands.save}>
        {unsaved > 1 ? `Save ${unsaved} files` : "Save"}
      </button>
      <button class="primary" disabled={kind !== "map"} onClick={commands.run}>
        <Icon name="play" />
        Run
      </button>
    </header>
  );
}

function Welcome(): VNode {
  return (
    <section class="card welcome">
      <div class="dropzone">
        <Icon name="upload" />
        <h1>Drop a sample to begin</h1>
        <p>
          XML, JSON, CSV or Excel, an XSD or a JSON Schema. Graft reads its structure, and you draw the map from there.
        </p>
        <div class="actions">
          <button class="primary" onClick={pickFiles}>
            Choose a file
          </button>
          <button onClick={newStructure}>Start from nothing</button>
          {filesOf("structure").length > 0 && <button onClick={newMap}>Start a map</button>}
        </div>
      </div>
    </section>
  );
}

function Divider(): VNode {
  const drag = (event: PointerEvent): void => {
    if ((event.currentTarget as Element).hasPointerCapture(event.pointerId))
      dockHeight.value = innerHeight - event.clientY - 14;
  };
  return (
    <div
      class="divider"
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={drag}
    />
  );
}

function Work(): VNode {
  const [kind, path] = [currentKind.value, currentPath.value];
  if (!kind) return <Welcome />;
  if (view.value === "text" || kind === "job") {
    return (
      <div class="written">
        <TextView key={path} path={path} />
        {kind === "map" ? (
          <Preview />
        ) : (
          <section class="card" data-region>
            <header>
              <h2>Problems</h2>
            </header>
            {problems.value.length > 0 ? (
              <div class="scroll">
                <ProblemList problems={problems.value} />
              </div>
            ) : (
              <Blank icon="check" title="No problems" />
            )}
          </section>
        )}
      </div>
    );
  }
  if (described.value.error)
    return (
      <section class="card">
        <Blank icon="alert" title="This file cannot be shown">
          <Message text={described.value.error} />
        </Blank>
      </section>
    );
  if (kind === "structure") return <StructureView />;
  return (
    <div class="design" style={dockHeight.value === undefined ? "" : `--dock: ${dockHeight.value}px`}>
      <Board />
      <Divider />
      <div class="dock">
        <Inspector />
        <Preview />
      </div>
    </div>
  );
}

function Carried(): VNode | null {
  const [carried, at] = [cargo.value, pointer.value];
  if (!carried) return null;
  if (at)
    return (
      <div class="carried" style={{ left: `${at.x + 12}px`, top: `${at.y + 10}px` }}>
        {carried.label}
      </div>
    );
  return (
    <div class="notice" role="status">
      <span>
        Carrying <b>{carried.label}</b>. Drop it with <kbd>Space</kbd>, or put it back with <kbd>Esc</kbd>.
      </span>
    </div>
  );
}

function Notice(): VNode | null {
  const shown = notice.value;
  if (!shown || cargo.value) return null;
  return (
    <div class={`notice ${shown.tone}`} role={shown.tone === "bad" ? "alert" : "status"}>
      <Icon name={shown.tone === "bad" ? "alert" : "check"} />
      <Message text={shown.text} />
    </div>
  );
}

function hoverFiles(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  filesOverhead.value = event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null);
  if (event.type === "drop") receiveFiles([...event.dataTransfer.files]);
}

export function App(): VNode {
  return (
    <div
      class={classes("app", cargo.value && "carrying")}
      onDragOver={hoverFiles}
      onDragLeave={hoverFiles}
      onDrop={hoverFiles}
    >
      <Toolbar />
      {showsFiles.value && <Files />}
      <main>
        <Work />
      </main>
      {filesOverhead.value && <div class="overhead">Drop to import</div>}
      <Carried />
      <Notice />
      {dialog.value}
      {question.value && <QuestionDialog key={question.value.text} {...question.value} />}
    </div>
  );
}
