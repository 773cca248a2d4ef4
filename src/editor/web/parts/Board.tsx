// The drawing board of a map: inputs, links and output.
import type { VNode } from "preact";
import type { Tree } from "../protocol";
import { activeSide, inputs, litInputs, litOutputs, outputs, problemsAt, rulesAt, selectedInput } from "../state/board";
import { type Cargo, cargo } from "../state/carrying";
import { open } from "../state/documents";
import type { Row } from "../state/outline";
import { attempt, dialog, tell } from "../state/prompts";
import { description, perform, record, sampleValues, selected } from "../state/session";
import { stem } from "../wording";
import { classes, focusOn, IconButton } from "./controls";
import { Curves } from "./Curves";
import { LookupDialog } from "./dialogs";
import { Icon } from "./Icon";
import { TreeView } from "./TreeView";

export function SampleValue({ row }: { row: Row }): VNode {
  const value = sampleValues.value.value?.values.get(row.key);
  return (
    <span class="sample" title={value}>
      {value}
    </span>
  );
}

export function ProblemMark({ row }: { row: Row }): VNode | null {
  const within = (key: string | null): boolean => key === row.key || (!row.open && !!key?.startsWith(`${row.key}/`));
  const found = [...problemsAt.value].flatMap(([key, list]) => (within(key) ? list : []));
  if (found.length === 0) return null;
  const mild = found.every(({ diagnostic }) => diagnostic.warning);
  return (
    <span class={classes("mark", mild ? "mild" : "bad")} title={found[0]?.diagnostic.message}>
      <Icon name="alert" />
    </span>
  );
}

function OutputDetails({ row }: { row: Row }): VNode {
  const rules = rulesAt.value.get(row.key) ?? [];
  const [looped, filtered] = [rules.find((rule) => rule.loop), rules.find((rule) => rule.filter)];
  const computed = rules.find((rule) => rule.computed);
  return (
    <>
      {looped && (
        <span class="tag role-loop" title={`for ${looped.loop}`}>
          <Icon name="loop" />
        </span>
      )}
      {rules.some((rule) => rule.joins) && (
        <span class="tag role-join" title="Joins a lookup">
          <Icon name="join" />
        </span>
      )}
      {filtered && (
        <span class="tag role-filter wide" title={filtered.filter}>
          <Icon name="filter" />
          <code>{filtered.filter}</code>
        </span>
      )}
      {computed && (
        <code class="formula" title={computed.value}>
          = {computed.value}
        </code>
      )}
      {description.value?.unmapped.includes(row.key) && <span class="tag mild required">required</span>}
      <ProblemMark row={row} />
      <span class="type">{row.type}</span>
    </>
  );
}

function RecordStepper(): VNode | null {
  const count = sampleValues.value.value?.records ?? 0;
  if (count < 2) return null;
  return (
    <div class="stepper">
      <IconButton icon="back" label="Previous record" disabled={record.value === 0} onClick={() => record.value--} />
      <span title="The record whose values are shown">
        <span class="word">Record </span>
        {record.value + 1}
      </span>
      <IconButton
        icon="chevron"
        label="Next record"
        disabled={record.value + 1 >= count}
        onClick={() => record.value++}
      />
    </div>
  );
}

function StructureName({ tree }: { tree: Tree | null | undefined }): VNode | null {
  if (!tree) return null;
  return (
    <button class="plain file" title={tree.file} disabled={!tree.file} onClick={() => attempt(open(tree.file))}>
      <span>{tree.file ? stem(tree.file) : "shaped by the map"}</span>
      {tree.format && <span class="tag">{tree.format}</span>}
    </button>
  );
}

const cargoOf = (kind: Cargo["kind"], row: Row): Cargo => ({ kind, id: row.key, label: row.member.name });

function carryToOutput(row: Row): void {
  cargo.value = cargoOf("input", row);
  focusOn("#output .rows");
}

function dropOnInput(dropped: Cargo, row: Row): void {
  if (dropped.kind !== "input") tell(`Drop \`${dropped.label}\` on an output element.`, "bad");
  else if (dropped.id !== row.key) perform({ action: "join", source: dropped.id, text: row.key });
}

function dropOnOutput({ kind, id }: Cargo, row: Row): void {
  const spot = { element: row.key };
  activeSide.value = "output";
  if (kind === "function") perform({ action: "placeFunction", spot, text: id });
  else if (kind === "input") perform({ action: "connect", spot, source: id });
  else if (id !== row.key) perform({ action: "retarget", spot, source: id });
}

const disconnect = (row: Row): void => perform({ action: "disconnect", spot: { element: row.key } });

export function Board(): VNode {
  return (
    <div class="board">
      <section class="card side-input" data-region>
        <header>
          <h2>Input</h2>
          <StructureName tree={description.value?.inputs[0]} />
          <span class="spring" />
          <RecordStepper />
          <IconButton icon="plus" label="Add a lookup" onClick={() => (dialog.value = <LookupDialog />)} />
        </header>
        <TreeView
          name="input"
          outline={inputs}
          selected={selectedInput.value}
          lit={litInputs.value}
          filters
          details={(row) => <SampleValue row={row} />}
          onSelect={(key) => ((selectedInput.value = key), (activeSide.value = "input"))}
          keys={{ Enter: carryToOutput }}
          cargoOf={(row) => (row.missing ? undefined : cargoOf("input", row))}
          onDrop={dropOnInput}
        />
      </section>
      <Curves />
      <section class="card side-output" data-region>
        <header>
          <h2>Output</h2>
          <StructureName tree={description.value?.output} />
        </header>
        <TreeView
          name="output"
          outline={outputs}
          selected={selected.value}
          lit={litOutputs.value}
          filters
          details={(row) => <OutputDetails row={row} />}
          onSelect={(key) => ((selected.value = key), (activeSide.value = "output"))}
          keys={{ Delete: disconnect, Backspace: disconnect, Enter: () => focusOn(".expression .cm-content") }}
          cargoOf={(row) => (row.missing ? cargoOf("orphan", row) : undefined)}
          onDrop={dropOnOutput}
        />
      </section>
    </div>
  );
}
