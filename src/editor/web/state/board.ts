// The two trees of the open file, and what is marked on them.
import { computed, effect, signal, untracked } from "@preact/signals";
import type { Link } from "../protocol";
import { currentPath } from "./documents";
import { Outline, type Source } from "./outline";
import { description, followed, problems, selected } from "./session";

export const selectedInput = signal<string | undefined>(undefined);
export const activeSide = signal<"input" | "output">("output");

export const links = computed(() => description.value?.links ?? []);

const inputSource = computed((): Source => {
  const ends = (list: Link[]) => list.flatMap((link) => (link.partner ? [link.source, link.partner] : [link.source]));
  return {
    trees: description.value?.inputs ?? [],
    missing: description.value?.missingInputs ?? [],
    mapped: ends(links.value),
    prominent: ends(links.value.filter((link) => !link.implied)),
  };
});

const outputSource = computed((): Source => {
  const { output, rules = [], missingOutputs = [] } = description.value ?? {};
  return {
    trees: output ? [output] : [],
    missing: missingOutputs,
    mapped: rules.map((rule) => rule.target),
    prominent: rules.filter((rule) => !rule.implied).map((rule) => rule.target),
  };
});

export const inputs = new Outline(() => inputSource.value);
export const outputs = new Outline(() => outputSource.value);

function grouped<Value>(values: Value[], keyOf: (value: Value) => string | null): Map<string | null, Value[]> {
  const groups = new Map<string | null, Value[]>();
  for (const value of values) groups.set(keyOf(value), [...(groups.get(keyOf(value)) ?? []), value]);
  return groups;
}

export const rulesAt = computed(() => grouped(description.value?.rules ?? [], (rule) => rule.target));
export const problemsAt = computed(() => grouped(problems.value, (problem) => problem.element));

export const litLinks = computed(() => {
  const key = selectedInput.value;
  const lit = (link: Link): boolean =>
    activeSide.value === "output"
      ? link.target === selected.value
      : link.source === key || (!!key && link.partner === key);
  return new Set(links.value.filter(lit));
});

export const litInputs = computed(
  () => new Set([...litLinks.value].flatMap((link) => [link.source, link.partner || link.source])),
);
export const litOutputs = computed(() => new Set([...litLinks.value].map((link) => link.target)));

effect(() => {
  void currentPath.value;
  untracked(() => {
    inputs.reset();
    outputs.reset();
    selectedInput.value = undefined;
  });
});

effect(() => {
  const key = selected.value;
  if (key !== undefined) untracked(() => outputs.reveal(key));
});

effect(() => {
  const opened = (description.value?.unfollowed ?? []).filter((key) => outputs.row(key)?.open);
  const added = opened.filter((key) => !followed.peek().includes(key));
  if (added.length > 0) followed.value = [...followed.peek(), ...added];
});
