// A structure as a tree, and the selected element's declaration.
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { call, type Declaration, type StructureAction } from "../protocol";
import { outputs } from "../state/board";
import type { Row } from "../state/outline";
import { currentKind, description, follow, perform, problems, selected, subject } from "../state/session";
import { occurrences } from "../wording";
import { ProblemMark, SampleValue } from "./Board";
import { Blank, focusOn, Labelled, Options } from "./controls";
import { Icon } from "./Icon";
import { ProblemList } from "./Problems";
import { TreeView } from "./TreeView";

const types = ["string", "int32", "int64", "decimal", "double", "boolean", "date", "time", "datetime", "list", "any"];

const declared = follow(() => {
  const element = selected.value ?? "";
  if (currentKind.value !== "structure") return undefined;
  return call("declaration", { ...subject.value, element }).then((declaration) => ({ element, declaration }));
});

const edit = (action: StructureAction, row: Row, text = ""): void =>
  perform({ action, spot: { element: row.key }, text });

interface EntryProps {
  label: string;
  value: string;
  hint?: string;
  choices?: string[];
  onEnter: (text: string) => void;
}

function Entry({ label, value, hint, choices = [], onEnter }: EntryProps): VNode {
  const [typed, setTyped] = useState<string>();
  useLayoutEffect(() => setTyped(undefined), [value]);
  const id = label.toLowerCase().replaceAll(" ", "-");
  const enter = (text: string): void => {
    setTyped(undefined);
    if (text.trim() !== value) onEnter(text.trim());
  };
  return (
    <>
      <Labelled label={label}>
        <input
          id={id}
          value={typed ?? value}
          placeholder={hint}
          list={choices.length > 0 ? `${id}-choices` : undefined}
          spellcheck={false}
          autocomplete="off"
          onFocus={(event) => event.currentTarget.select()}
          onInput={(event) => setTyped(event.currentTarget.value)}
          onChange={(event) => enter(event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Escape" && (setTyped(undefined), focusOn("#elements .rows"))}
        />
      </Labelled>
      {choices.length > 0 && (
        <datalist id={`${id}-choices`}>
          <Options values={choices} />
        </datalist>
      )}
    </>
  );
}

function Properties({ row, declaration }: { row: Row; declaration: Declaration }): VNode {
  const root = row.depth === 0;
  return (
    <div class="properties">
      {declaration.origin && (
        <p class="note">
          Inherited from <code>{declaration.origin}</code>. A type or occurrence set here changes this heir only.
        </p>
      )}
      <Entry label="Name" value={row.member.name} onEnter={(text) => edit("rename", row, text)} />
      <Entry
        label="Type"
        value={declaration.type}
        hint="none: only children"
        choices={types}
        onEnter={(text) => edit("setType", row, text)}
      />
      {!root && (
        <Entry
          label="Occurs"
          value={occurrences(row.member)}
          choices={["1..1", "0..1", "0..*", "1..*"]}
          onEnter={(text) => edit("setOccurrences", row, text)}
        />
      )}
      <Entry
        label="Inherits"
        value={declaration.inherits}
        hint="a type or a structure"
        choices={declaration.bases}
        onEnter={(text) => edit("inherit", row, text)}
      />
      <div class="actions">
        <button disabled={root} onClick={() => edit("copy", row)}>
          <Icon name="copy" />
          Copy
        </button>
        <button disabled={root} onClick={() => edit("remove", row)}>
          <Icon name="trash" />
          Remove
        </button>
      </div>
      <hr />
      <Entry label="Add a child" value="" hint="its name, then Enter" onEnter={(text) => edit("add", row, text)} />
    </div>
  );
}

export function StructureView(): VNode {
  const tree = description.value?.output;
  const row = outputs.find(selected.value ?? "");
  const reply = declared.value.value;
  const remove = (of: Row): void => edit("remove", of);
  return (
    <div class="structure">
      <section class="card" data-region>
        <header>
          <h2>Structure</h2>
          {tree?.format && <span class="tag">{tree.format}</span>}
        </header>
        <TreeView
          name="elements"
          outline={outputs}
          selected={selected.value ?? ""}
          details={(of) => (
            <>
              <ProblemMark row={of} />
              <SampleValue row={of} />
              <span class="type">{of.type}</span>
            </>
          )}
          onSelect={(key) => (selected.value = key)}
          keys={{
            Enter: () => focusOn("#name"),
            F2: () => focusOn("#name"),
            Insert: () => focusOn("#add-a-child"),
            "+": () => focusOn("#add-a-child"),
            "Ctrl+d": (of) => edit("copy", of),
            Delete: remove,
            Backspace: remove,
          }}
        />
      </section>
      <section class="card" data-region aria-label="Element">
        <header>
          <h2>Element</h2>
          <span class="subject">{row?.member.name}</span>
        </header>
        {row && reply?.element === row.key && <Properties key={row.key} row={row} declaration={reply.declaration} />}
        {description.value && !tree && (
          <Blank icon="alert" title="The structure has mistakes">
            <p>Mend them in the text, or undo.</p>
          </Blank>
        )}
        <ProblemList problems={problems.value} />
      </section>
    </div>
  );
}
