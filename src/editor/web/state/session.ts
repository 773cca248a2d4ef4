// What the engine says of the open file, kept up to date with every edit.
import { batch, computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { call, type Edit, type Field, Overtaken, type Problem, type Subject, type Tree, type Trial } from "../protocol";
import { messageOf } from "../wording";
import { change, currentPath, currentText, drafts, kindOf, onDisk, open } from "./documents";
import { ask, attempt, notice } from "./prompts";

const longestRetryDelay = 500;

export const view = signal<"design" | "text">("design");
export const sought = signal<{ line: number } | undefined>(undefined);
/** The selected element of a map's output, or of a structure. */
export const selected = signal<string | undefined>(undefined);
export const chosenField = signal<Field | undefined>(undefined);
export const record = signal(0);
export const asTables = signal(false);
/** Output elements that the user has unfolded below the point to which `*` is described unasked. */
export const followed = signal<string[]>([]);
/** By structure file. */
export const chosenSamples = signal<Record<string, string>>({});
export const parameters = signal<Record<string, string>>({});

export const currentKind = computed(() => (currentText.value === null ? undefined : kindOf(currentPath.value)));

export const subject = computed((): Subject => {
  void onDisk.value; // A change on disk may be to a file that this one uses.
  return { path: currentPath.value, drafts: drafts.value };
});

export interface Reply<Value> {
  value?: Value;
  error?: string;
}

/** The reply to the latest request. It is made again whenever a signal that `request` reads has changed. */
export function follow<Value>(request: () => Promise<Value> | undefined): ReadonlySignal<Reply<Value>> {
  const latest = signal<Reply<Value> & { path?: string }>({});
  const retries = signal(0);
  effect(() => {
    void retries.value;
    const path = currentPath.value;
    const pending = currentKind.value && request();
    let wanted = true;
    if (!pending) latest.value = {};
    else {
      pending.then(
        (value) => wanted && (latest.value = { value, path }),
        (error: unknown) => {
          if (wanted && error instanceof Overtaken)
            setTimeout(() => wanted && retries.value++, Math.random() * longestRetryDelay);
          else if (wanted) latest.value = { error: messageOf(error), path };
        },
      );
    }
    return () => void (wanted = false);
  });
  return computed(() => (latest.value.path === currentPath.value ? latest.value : {}));
}

/** Like `computed`, but tells no one of a new value that is equal to the last. */
export function settled<Value>(compute: () => Value): ReadonlySignal<Value> {
  const text = computed(() => JSON.stringify([compute()]));
  return computed(() => (JSON.parse(text.value) as [Value])[0]);
}

export const described = follow(() => call("describe", { ...subject.value, open: followed.value }));
export const description = computed(() => described.value.value);

const sampled = settled(() => {
  const { inputs = [], output } = description.value ?? {};
  const trees: Tree[] = currentKind.value === "structure" && output ? [output] : inputs;
  return trees.map(({ key, file, data }) => ({ key, file, data }));
});

const structureDrafts = settled(() =>
  Object.fromEntries(Object.entries(drafts.value).filter(([path]) => kindOf(path) === "structure")),
);

const found = follow(() => {
  void onDisk.value;
  const [chosen, unsaved] = [chosenSamples.value, structureDrafts.value];
  const samples = sampled.value.map(async ({ key, file, data }) => {
    const sample = chosen[file] || data || (await call("findSample", { path: file, drafts: unsaved }));
    return sample ? [{ key, file, sample }] : [];
  });
  return samples.length > 0 ? Promise.all(samples).then((lists) => lists.flat()) : undefined;
});

export const samplesKnown = computed(() => found.value.value !== undefined);
export const samples = settled(() => found.value.value ?? []);

export const sampleValues = follow(async () => {
  void onDisk.value;
  const read = samples.value.map(async ({ key, file, sample }) => {
    const request = { path: file, drafts: structureDrafts.value, sample, record: key ? 0 : record.value };
    // The preview says why a sample cannot be read.
    return { key, ...(await call("readSample", request).catch(() => ({ values: {}, records: 0 }))) };
  });
  const trees = await Promise.all(read);
  const entries = trees.flatMap(({ key, values }) => Object.entries(values).map(([at, text]) => [key + at, text]));
  return { values: new Map(entries as [string, string][]), records: trees[0]?.records ?? 0 };
});

export const trial = settled((): Trial => {
  const declared = description.value?.parameters ?? {};
  return {
    files: Object.fromEntries(samples.value.map(({ key, sample }) => [key, sample])),
    parameters: Object.fromEntries(Object.entries(parameters.value).filter(([name, text]) => text && name in declared)),
  };
});

export const previewed = follow(() => {
  if (currentKind.value !== "map" || !("" in trial.value.files)) return undefined;
  return call("preview", { ...subject.value, trial: trial.value, asTables: asTables.value });
});

export const problems = computed((): Problem[] => [
  ...(description.value?.problems ?? []),
  ...(previewed.value.value?.problems ?? []),
]);

effect(() => {
  void currentPath.value;
  selected.value = undefined;
  record.value = 0;
  if (followed.peek().length > 0) followed.value = [];
});

let editing: Promise<unknown> = Promise.resolve();

async function apply(edit: Edit): Promise<void> {
  const [request, before] = [subject.peek(), currentText.peek()];
  const outcome = await call("edit", { ...request, edit });
  if (outcome.question) {
    const answer = await ask(outcome.question, outcome.answers);
    return answer === undefined ? undefined : apply({ ...edit, answer });
  }
  if (currentPath.peek() === request.path && currentText.peek() !== before) return apply(edit);
  batch(() => {
    notice.value = undefined;
    change(request.path, outcome.text);
    if (outcome.element !== null && currentPath.peek() === request.path) selected.value = outcome.element;
  });
}

/** Edits wait for each other, since each needs the text that the one before it made. */
export function inTurn(work: () => Promise<void> | void): Promise<void> {
  const done = editing.then(work);
  editing = done.catch(() => undefined);
  return done;
}

export const tryEdit = (edit: Edit): Promise<void> => inTurn(() => apply(edit));
export const perform = (edit: Edit): void => attempt(tryEdit(edit));

export async function showLine(path: string, line: number): Promise<void> {
  await open(path);
  batch(() => {
    view.value = "text";
    sought.value = { line };
  });
}
