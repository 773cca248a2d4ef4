// Trees as the rows that are to be seen. A structure may have no end, so only what is unfolded or found is visited.
import { computed, signal } from "@preact/signals";
import type { Member, Missing, Tree } from "../protocol";

export const rowHeight = 26;
const smallTree = 80;
const mostMatches = 150;
const mostSearched = 40_000;

export interface Item {
  key: string;
  depth: number;
  tree: Tree;
  member: Member;
  missing: boolean;
}
export interface Row extends Item {
  type: string;
  branches: boolean;
  open: boolean;
}
export type Filter = "all" | "mapped" | "unmapped";

export interface Source {
  trees: Tree[];
  missing: Missing[];
  /** Elements that are mapped, and those among them that are shown unasked. */
  mapped: string[];
  prominent: string[];
}

export const parentKey = (key: string): string => key.slice(0, Math.max(0, key.lastIndexOf("/")));

export function withAncestors(keys: Iterable<string>): Set<string> {
  const all = new Set<string>();
  for (let key of keys) {
    for (; !all.has(key); key = key.includes("/") ? parentKey(key) : key) all.add(key);
  }
  return all;
}

const rootOf = (tree: Tree): Item => ({ key: tree.key, depth: 0, tree, member: tree.root, missing: false });

function childrenOf({ key, depth, tree, member }: Item, missing: Missing[] = []): Item[] {
  const child = (of: Member, lost: boolean): Item => {
    return { key: `${key}/${of.step}`, depth: depth + 1, tree, member: of, missing: lost };
  };
  const present = tree.contents[member.content]?.children ?? [];
  const lost = missing.filter(({ parent }) => parent === key);
  return [
    ...present.map((of) => child(of, false)),
    ...lost.map(({ step }) => child({ name: step, step, min: 1, max: 1, content: -1 }, true)),
  ];
}

function isSmall(tree: Tree): boolean {
  const items = [rootOf(tree)];
  for (const item of items) if (items.push(...childrenOf(item)) > smallTree) return false;
  return true;
}

/** The shallowest elements whose name has the last word, and whose path has the others. */
function search(tree: Tree, query: string): string[] {
  const words = query
    .toLowerCase()
    .split(/[\s/]+/)
    .filter(Boolean);
  const last = words.at(-1) ?? "";
  // The same attributes are all over a large schema, so they must match from their start.
  const named = ({ name }: Member): boolean =>
    name.toLowerCase().includes(name.startsWith("@") && !last.startsWith("@") ? `@${last}` : last);
  const promising = new Set<number>();
  const leadsOn = (member: Member): boolean => named(member) || promising.has(member.content);
  for (let known = -1; known < promising.size;) {
    known = promising.size;
    tree.contents.forEach((content, index) => content.children.some(leadsOn) && promising.add(index));
  }
  const matches: string[] = [];
  const queue = [rootOf(tree)];
  for (const item of queue) {
    const path = (item.key || item.member.name).toLowerCase();
    if (named(item.member) && words.every((word) => path.includes(word))) matches.push(item.key);
    if (matches.length === mostMatches) break;
    if (queue.length < mostSearched) queue.push(...childrenOf(item).filter((child) => leadsOn(child.member)));
  }
  return matches;
}

export class Outline {
  readonly query = signal("");
  readonly filter = signal<Filter>("all");
  readonly scroll = signal(0);
  readonly height = signal(0);
  private readonly folds = signal<ReadonlyMap<string, boolean>>(new Map());
  private readonly searchFolds = signal<ReadonlyMap<string, boolean>>(new Map());

  constructor(private readonly source: () => Source) {}

  readonly mapped = computed(() => new Set(this.source().mapped));
  readonly matches = computed(() => {
    const query = this.query.value.trim();
    return query ? this.source().trees.flatMap((tree) => search(tree, query)) : undefined;
  });
  readonly rows = computed(() => this.source().trees.flatMap((tree) => this.rowsOf(tree)));
  readonly positions = computed(() => new Map(this.rows.value.map((row, index) => [row.key, index])));

  private rowsOf(tree: Tree): Row[] {
    const { missing, prominent } = this.source();
    const [filter, mapped, matches] = [this.filter.value, this.mapped.value, this.matches.value];
    const touched = withAncestors(mapped);
    const found = matches && withAncestors(matches);
    const unfolded = withAncestors((matches ?? prominent).filter((key) => key.includes("/")).map(parentKey));
    const folds = (found ? this.searchFolds : this.folds).value;
    const small = !found && isSmall(tree);
    const complete = (item: Item): boolean => touched.has(item.key) && childrenOf(item).every(complete);
    const rows: Row[] = [];
    const visit = (item: Item, unsought: boolean): void => {
      if (found && !unsought && !found.has(item.key)) return;
      if (item.depth > 0 && (filter === "mapped" ? !touched.has(item.key) : filter === "unmapped" && complete(item)))
        return;
      const children = childrenOf(item, missing);
      const open = folds.get(item.key) ?? (small || unfolded.has(item.key) || (item.depth === 0 && !found));
      rows.push({ ...item, type: tree.contents[item.member.content]?.type ?? "", branches: children.length > 0, open });
      if (open) for (const child of children) visit(child, unsought || folds.has(item.key));
    };
    visit(rootOf(tree), false);
    return rows;
  }

  row(key: string | undefined): Row | undefined {
    return key === undefined ? undefined : this.rows.value[this.positions.value.get(key) ?? -1];
  }

  /** The element, whether or not it is to be seen. */
  find(key: string): Row | undefined {
    const { trees, missing } = this.source();
    const leads = (item: Item): boolean => key === item.key || key.startsWith(`${item.key}/`);
    let item = trees.map(rootOf).find(leads);
    while (item && item.key !== key) item = childrenOf(item, missing).find(leads);
    const content = item?.tree.contents[item.member.content];
    return item && { ...item, type: content?.type ?? "", branches: Boolean(content?.children.length), open: false };
  }

  /** Where the element is or, if it is folded away, the ancestor that stands for it. */
  position(key: string): number | undefined {
    const index = this.positions.value.get(key);
    if (index !== undefined || !key.includes("/")) return index;
    const above = this.position(parentKey(key));
    return above !== undefined && !this.rows.value[above]?.open ? above : undefined;
  }

  fold(keys: Iterable<string>, open: boolean): void {
    const folds = this.matches.peek() ? this.searchFolds : this.folds;
    folds.value = new Map([...folds.peek(), ...[...keys].map((key) => [key, open] as const)]);
  }

  reveal(key: string): void {
    if (key.includes("/") && !this.positions.peek().has(key)) this.fold(withAncestors([parentKey(key)]), true);
  }

  seek(query: string): void {
    this.searchFolds.value = new Map();
    this.query.value = query;
  }

  reset(): void {
    this.seek("");
    this.filter.value = "all";
    this.folds.value = new Map();
  }
}
