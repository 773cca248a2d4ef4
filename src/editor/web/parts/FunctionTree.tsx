// An expression as a tree of functions with slots to drop on, and the palette beside it.
import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { call, type FunctionSummary, type Spot, type TraceNode } from "../protocol";
import { type Cargo, cargo, dropTarget, startDrag, takeCargo } from "../state/carrying";
import { attempt } from "../state/prompts";
import { perform } from "../state/session";
import { arrowThrough, classes, focusOn, Search } from "./controls";
import { ExpressionField } from "./ExpressionField";

interface Slot {
  node: TraceNode;
  path: number[];
}

const functions = signal<FunctionSummary[]>([]);
attempt(call("functions", {}).then((list) => (functions.value = list)));

function slotsOf(node: TraceNode, path: number[] = []): Slot[] {
  return [{ node, path }, ...node.arguments.flatMap((argument, index) => slotsOf(argument, [...path, index]))];
}

function place(spot: Spot, node: number[], { kind, id }: Cargo): void {
  if (kind === "input") perform({ action: "placeInput", spot, node, source: id });
  if (kind === "function") perform({ action: "placeFunction", spot, node, text: id });
}

function Values({ node }: { node: TraceNode }): VNode | null {
  if (node.kind === "empty" || node.kind === "literal") return null;
  if (node.values.length === 0)
    return (
      <span class="result none" title="Not evaluated for this record">
        –
      </span>
    );
  const text = node.values.map((value) => (value === "" ? '""' : (value ?? "no value"))).join(", ");
  return (
    <span class={classes("result", node.values[0] === null && "none")} title={text}>
      {text}
    </span>
  );
}

interface SlotProps extends Slot {
  spot: Spot;
  chosen: boolean;
  onChoose: () => void;
}

function SlotView({ node, path, spot, chosen, onChoose }: SlotProps): VNode {
  const [typing, setTyping] = useState(false);
  const finish = (byKey: boolean): void => {
    setTyping(false);
    if (byKey) focusOn(".slot[aria-selected=true]");
  };
  const press = (event: KeyboardEvent): void => {
    if (event.target !== event.currentTarget) return;
    if (cargo.value && [" ", "Enter"].includes(event.key)) place(spot, path, takeCargo() as Cargo);
    else if (event.key === "Enter" || event.key === "F2") setTyping(true);
    else if (event.key === "Delete" || event.key === "Backspace") perform({ action: "prune", spot, node: path });
    else if (event.key === "/") focusOn(".palette input");
    else return;
    event.preventDefault();
  };
  const empty = node.kind === "empty";
  return (
    <div
      class="slot"
      role="treeitem"
      aria-level={path.length + 1}
      aria-selected={chosen}
      data-node={path.join(".")}
      tabIndex={chosen ? 0 : -1}
      onFocus={onChoose}
      onKeyDown={press}
      onDblClick={() => setTyping(true)}
      {...dropTarget((dropped) => (onChoose(), place(spot, path, dropped)))}
    >
      {path.map((_, depth) => (
        <span key={depth} class="guide" />
      ))}
      {node.parameter && <span class="parameter">{node.parameter}</span>}
      {typing ? (
        <ExpressionField
          spot={spot}
          node={path}
          text={empty ? "" : node.text}
          label="Argument"
          hint={'"text", 12 or a path'}
          onDone={finish}
        />
      ) : (
        <>
          <span class={classes("node", `node-${node.kind}`, node.optional && "optional")} title={node.text}>
            {empty ? (node.optional ? "optional" : "drop here, or press Enter") : node.function || node.text}
          </span>
          <Values node={node} />
        </>
      )}
    </div>
  );
}

function Palette({ onPick }: { onPick: (picked: Cargo) => void }): VNode {
  const [query, setQuery] = useState("");
  const sought = query.trim().toLowerCase();
  const rank = ({ name, family, summary }: FunctionSummary): number => {
    const lower = name.toLowerCase();
    return [
      lower === sought,
      lower.startsWith(sought),
      lower.includes(sought),
      `${family} ${summary}`.toLowerCase().includes(sought),
    ].indexOf(true);
  };
  const found = functions.value.filter((entry) => rank(entry) >= 0).sort((left, right) => rank(left) - rank(right));
  const cargoOf = ({ name }: FunctionSummary): Cargo => ({ kind: "function", id: name, label: name });
  const pickFirst = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" || !found[0]) return;
    onPick(cargoOf(found[0]));
    focusOn(".slot[aria-selected=true]");
  };
  return (
    <div class="palette" onKeyDown={arrowThrough("input, button")}>
      <Search label="Functions" value={query} onInput={setQuery} onKeyDown={pickFirst} />
      <div class="entries">
        {found.map((entry, index) => (
          <>
            {!sought && entry.family !== found[index - 1]?.family && <h3>{entry.family}</h3>}
            <button
              class="plain"
              tabIndex={-1}
              title={`${entry.signature}\n${entry.summary}`}
              onPointerDown={(event) => startDrag(event, cargoOf(entry))}
              onClick={() => onPick(cargoOf(entry))}
            >
              {entry.name}
            </button>
          </>
        ))}
      </div>
    </div>
  );
}

export function FunctionTree({ spot, root }: { spot: Spot; root: TraceNode | undefined }): VNode {
  const [choice, choose] = useState("");
  const slots = root ? slotsOf(root) : [];
  const chosen = slots.find(({ path }) => path.join(".") === choice) ?? slots[0];
  const help = functions.value.find(({ name }) => name === (chosen?.node.function || root?.function));
  return (
    <div class="functions">
      <div class="slots">
        <div role="tree" aria-label="Function tree" onKeyDown={arrowThrough(".slot")}>
          {slots.map((slot) => {
            const id = slot.path.join(".");
            return <SlotView key={id} {...slot} spot={spot} chosen={slot === chosen} onChoose={() => choose(id)} />;
          })}
        </div>
        {help && (
          <p class="note">
            <code>{help.signature}</code> {help.summary}
          </p>
        )}
      </div>
      <Palette onPick={(picked) => place(spot, chosen?.path ?? [], picked)} />
    </div>
  );
}
