// The folder's files, the texts being edited, and one history for all of them.
import { batch, computed, signal } from "@preact/signals";
import { call, type FileEntry, type FileKind } from "../protocol";
import { ask, tell } from "./prompts";

/** A null text is a file that is not there: not yet saved, or its making undone. */
interface Document {
  text: string | null;
  saved: string | null;
}
interface Change {
  path: string;
  before: string | null;
  after: string | null;
  typedAt: number;
}

const typingPause = 800;

export const folderName = signal("");
export const onDisk = signal<FileEntry[]>([]);
export const documents = signal<ReadonlyMap<string, Document>>(new Map());
export const currentPath = signal("");
export const past = signal<Change[]>([]);
export const future = signal<Change[]>([]);

export const currentText = computed(() => documents.value.get(currentPath.value)?.text ?? null);

export const drafts = computed(() => {
  const changed: Record<string, string> = {};
  for (const [path, { text, saved }] of documents.value) if (text !== null && text !== saved) changed[path] = text;
  return changed;
});

export const kindOf = (path: string): FileKind => path.slice(path.lastIndexOf(".") + 1) as FileKind;

export function filesOf(...kinds: FileKind[]): string[] {
  const saved = onDisk.value.filter((file) => kinds.includes(file.kind)).map((file) => file.path);
  const unsaved = Object.keys(drafts.value).filter((path) => kinds.includes(kindOf(path)));
  return [...new Set([...saved, ...unsaved])].sort();
}

function update(path: string, changes: Partial<Document>): void {
  const all = documents.peek();
  documents.value = new Map(all).set(path, { text: null, saved: null, ...all.get(path), ...changes });
}

export function change(path: string, text: string | null, typed = false): void {
  const before = documents.peek().get(path)?.text ?? null;
  if (before === text) return;
  const last = past.peek().at(-1);
  const typedAt = typed ? Date.now() : 0;
  const continues = typed && last?.path === path && typedAt - last.typedAt < typingPause;
  batch(() => {
    const earlier = continues ? past.peek().slice(0, -1) : past.peek();
    past.value = [...earlier, { path, before: continues ? last.before : before, after: text, typedAt }];
    future.value = [];
    update(path, { text });
  });
}

function travel(from: typeof past, to: typeof past, side: "before" | "after"): void {
  const step = from.peek().at(-1);
  if (!step) return;
  batch(() => {
    from.value = from.peek().slice(0, -1);
    to.value = [...to.peek(), { ...step, typedAt: 0 }];
    // Undo never deletes a file that has been saved.
    update(step.path, { text: step[side] ?? documents.peek().get(step.path)?.saved ?? null });
    currentPath.value = step.path;
  });
}

export const undo = (): void => travel(past, future, "before");
export const redo = (): void => travel(future, past, "after");

export async function open(path: string): Promise<void> {
  if (documents.peek().get(path)?.text == null) {
    const text = await call("read", { path });
    update(path, { text, saved: text });
  }
  currentPath.value = path;
}

export function create(path: string, text: string): void {
  if (filesOf(kindOf(path)).includes(path)) throw new Error(`There is already a file ${path}. Choose another name.`);
  batch(() => {
    change(path, text);
    currentPath.value = path;
  });
}

/** Follows the folder. A text with unsaved changes stays as it is, so that saving it finds the conflict. */
export async function refresh(): Promise<void> {
  const { folder, files } = await call("list", {});
  const known = onDisk.peek();
  folderName.value = folder;
  if (JSON.stringify(files) === JSON.stringify(known)) return;
  onDisk.value = files;
  const stamp = (list: FileEntry[], path: string) => list.find((file) => file.path === path)?.stamp;
  for (const [path, document] of documents.peek()) {
    if (document.text !== document.saved || stamp(files, path) === stamp(known, path)) continue;
    const text = await call("read", { path });
    if (documents.peek().get(path) !== document) continue;
    batch(() => {
      change(path, text);
      update(path, { saved: text });
    });
  }
}

async function save(path: string, text: string, expected: string | null): Promise<boolean> {
  if (await call("save", { path, text, expected })) {
    update(path, { saved: text });
    return true;
  }
  const theirs = await call("read", { path });
  const answer = await ask(`${path} has changed on disk since you opened it.`, [
    { id: "later", label: "Leave both as they are", detail: "Your changes stay unsaved" },
    { id: "theirs", label: "Load the file from disk", detail: "Undo brings your changes back" },
    { id: "mine", label: "Overwrite it with my version", detail: "The changes on disk are lost" },
  ]);
  if (answer === "mine") return save(path, text, theirs);
  if (answer === "theirs") {
    change(path, theirs);
    update(path, { saved: theirs });
  }
  return false;
}

export async function saveAll(): Promise<void> {
  let all = true;
  for (const [path, text] of Object.entries(drafts.peek())) {
    all = (await save(path, text, documents.peek().get(path)?.saved ?? null)) && all;
  }
  await refresh();
  if (all) tell("Saved");
}
