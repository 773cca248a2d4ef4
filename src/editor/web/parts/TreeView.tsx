// One tree, of which only the rows in view are in the page.
import type { ComponentChild, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Cargo, cargo, dropTarget, startDrag, takeCargo } from "../state/carrying";
import { type Outline, parentKey, type Row, rowHeight } from "../state/outline";
import { occurrences } from "../wording";
import { classes, focusOn, Search, Switch } from "./controls";
import { Icon } from "./Icon";

interface Props {
  name: string;
  outline: Outline;
  selected: string | undefined;
  lit?: ReadonlySet<string>;
  filters?: boolean;
  details: (row: Row) => ComponentChild;
  onSelect: (key: string) => void;
  /** What to do for each further key. */
  keys: Record<string, (row: Row) => void>;
  cargoOf?: (row: Row) => Cargo | undefined;
  onDrop?: (dropped: Cargo, row: Row) => void;
}

const glyphs: Record<string, string> = {
  "": "{ }",
  list: "[ ]",
  any: "∗",
  string: "Ab",
  int32: "12",
  int64: "12",
  decimal: "1.0",
  double: "1.0",
  boolean: "y/n",
  date: "dt",
  time: "dt",
  datetime: "dt",
};

function RowView({ row, index, ...tree }: Props & { row: Row; index: number }): VNode {
  const { outline, cargoOf, onDrop } = tree;
  const { key, member } = row;
  const carried = cargoOf?.(row);
  const toggle = (): void => outline.fold([key], !row.open);
  return (
    <div
      id={`${tree.name}-${index}`}
      role="treeitem"
      aria-level={row.depth + 1}
      aria-selected={key === tree.selected}
      aria-expanded={row.branches ? row.open : undefined}
      data-key={key}
      class={classes(
        "row",
        tree.lit?.has(key) && "lit",
        outline.mapped.value.has(key) && "mapped",
        row.missing && "missing",
      )}
      style={{ top: `${index * rowHeight}px`, paddingLeft: `${6 + row.depth * 14}px` }}
      onPointerDown={(event) => carried && startDrag(event, carried)}
      onClick={() => tree.onSelect(key)}
      onDblClick={() => row.branches && toggle()}
      {...(onDrop && dropTarget((dropped) => onDrop(dropped, row)))}
    >
      <span class="twist" onClick={toggle} onDblClick={(event) => event.stopPropagation()}>
        {row.branches && <Icon name="chevron" />}
      </span>
      <span class={`glyph type-${row.type}`} title={row.type}>
        {row.missing ? "?" : glyphs[row.type]}
      </span>
      <span class={classes("name", row.branches && "parent")} title={key}>
        {row.depth === 0 && key ? key : member.name}
      </span>
      {(member.min !== 1 || member.max !== 1) && <span class="occurs">{occurrences(member)}</span>}
      {row.missing && <span class="tag bad">missing</span>}
      {tree.details(row)}
    </div>
  );
}

function press(event: KeyboardEvent, tree: Props): boolean {
  const { outline, onSelect } = tree;
  const rows = outline.rows.value;
  const row = outline.row(tree.selected);
  const index = row ? rows.indexOf(row) : -1;
  const page = Math.floor(outline.height.value / rowHeight);
  const moves: Record<string, number> = {
    ArrowDown: index + 1,
    ArrowUp: index - 1,
    PageDown: index + page,
    PageUp: index - page,
    Home: 0,
    End: rows.length,
  };
  const move = event.key === "ArrowRight" && row?.open ? index + 1 : moves[event.key];
  const action = tree.keys[(event.ctrlKey || event.metaKey ? "Ctrl+" : "") + event.key];
  if (move !== undefined) onSelect(rows[Math.max(0, Math.min(move, rows.length - 1))]?.key ?? "");
  else if (event.key === "/") focusOn(`#${tree.name} input`);
  else if (!row) return false;
  else if (event.key === "ArrowRight") outline.fold([row.key], true);
  else if (event.key === "ArrowLeft" && row.branches && row.open) outline.fold([row.key], false);
  else if (event.key === "ArrowLeft") onSelect(row.depth > 0 ? parentKey(row.key) : row.key);
  else if (cargo.value && [" ", "Enter"].includes(event.key)) tree.onDrop?.(takeCargo() as Cargo, row);
  else if (event.key === " ") cargo.value = tree.cargoOf?.(row);
  else if (action) action(row);
  else return false;
  return true;
}

export function TreeView(tree: Props): VNode {
  const { name, outline, selected } = tree;
  const list = useRef<HTMLDivElement>(null);
  const rows = outline.rows.value;
  const position = selected === undefined ? undefined : outline.positions.value.get(selected);

  useLayoutEffect(() => {
    const element = list.current as HTMLDivElement;
    const observer = new ResizeObserver(() => (outline.height.value = element.clientHeight));
    observer.observe(element);
    outline.scroll.value = 0;
    return () => observer.disconnect();
  }, [outline]);

  useLayoutEffect(() => {
    const element = list.current;
    if (!element || position === undefined) return;
    const top = position * rowHeight;
    element.scrollTop = Math.min(top, Math.max(element.scrollTop, top + rowHeight - element.clientHeight));
  }, [position]);

  const leaveSearch = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    event.preventDefault();
    tree.onSelect(outline.matches.value?.[0] ?? selected ?? "");
    list.current?.focus();
  };
  const first = Math.max(0, Math.floor(outline.scroll.value / rowHeight) - 4);
  const shown = rows.slice(first, first + Math.ceil(outline.height.value / rowHeight) + 9);
  return (
    <div class="tree" id={name}>
      <div class="tools">
        <Search
          label={`Search ${name}`}
          value={outline.query.value}
          onInput={(text) => outline.seek(text)}
          onKeyDown={leaveSearch}
        />
        {tree.filters && (
          <Switch
            label={`Filter ${name}`}
            value={outline.filter.value}
            options={
              [
                ["all", "All"],
                ["mapped", "Mapped"],
                ["unmapped", "Unmapped"],
              ] as const
            }
            onChange={(filter) => (outline.filter.value = filter)}
          />
        )}
      </div>
      <div
        class="rows"
        ref={list}
        role="tree"
        tabIndex={0}
        aria-label={name}
        aria-activedescendant={position === undefined ? undefined : `${name}-${position}`}
        onScroll={(event) => (outline.scroll.value = event.currentTarget.scrollTop)}
        onKeyDown={(event) => !event.altKey && press(event, tree) && event.preventDefault()}
      >
        <div style={{ height: `${rows.length * rowHeight + 8}px` }}>
          {shown.map((row, index) => (
            <RowView key={row.key} {...tree} row={row} index={first + index} />
          ))}
        </div>
        {rows.length === 0 && outline.matches.value && <p class="note">No element has that name.</p>}
      </div>
    </div>
  );
}
