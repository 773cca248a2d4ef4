// What the page and the server say to each other. The types mirror those of <graft/authoring.h>.

export type FileKind = "structure" | "map" | "job" | "sample" | "schema";
export type Role = "value" | "loop" | "filter" | "join";
export type Field = "value" | "filter" | "loop";

export interface FileEntry {
  path: string;
  kind: FileKind;
  size: number;
  stamp: string;
}
export interface Member {
  name: string;
  step: string;
  min: number;
  max: number | null;
  content: number;
}
export interface Content {
  type: string;
  children: Member[];
}
export interface Tree {
  key: string;
  file: string;
  format: string;
  data: string;
  root: Member;
  contents: Content[];
}
export interface Link {
  source: string;
  target: string;
  role: Role;
  partner: string;
  implied: boolean;
  broken: boolean;
}
export interface Missing {
  parent: string;
  step: string;
}
export interface Place {
  file: string;
  line: number;
  column: number;
  cell: string;
}
export interface Problem {
  diagnostic: Diagnostic;
  element: string | null;
}
export interface Declaration {
  type: string;
  inherits: string;
  origin: string;
  bases: string[];
}
export interface FunctionSummary {
  name: string;
  family: string;
  signature: string;
  summary: string;
}
export interface Spot {
  element: string;
  rule?: number;
  field?: Field;
}
export interface Answer {
  id: string;
  label: string;
  detail: string;
}
export interface Outcome {
  text: string;
  element: string | null;
  question: string;
  answers: Answer[];
}
export interface Completion {
  typed: string;
  candidates: { text: string; kind: string; detail: string }[];
}
export interface Trial {
  files: Record<string, string>;
  parameters: Record<string, string>;
}
export interface SampleValues {
  values: Record<string, string>;
  records: number;
}
export interface Download {
  name: string;
  size: number;
  address: string;
}
export interface Subject {
  path: string;
  drafts: Record<string, string>;
}

export interface Diagnostic {
  place: Place;
  message: string;
  hint: string;
  value: string | null;
  length: number;
  warning: boolean;
}

export interface Rule {
  target: string;
  line: number;
  value: string;
  loop: string;
  filter: string;
  block: string;
  computed: boolean;
  joins: boolean;
  implied: boolean;
}

export interface Description {
  problems: Problem[];
  inputs: Tree[];
  output: Tree | null;
  rules: Rule[];
  links: Link[];
  missingInputs: Missing[];
  missingOutputs: Missing[];
  unmapped: string[];
  unfollowed: string[];
  parameters: Record<string, string>;
}

type MapAction =
  "connect" | "join" | "retarget" | "disconnect" | "write" | "prune" | "placeInput" | "placeFunction" | "addLookup";
export type StructureAction = "add" | "rename" | "copy" | "remove" | "setType" | "setOccurrences" | "inherit";

export interface Edit {
  action: MapAction | StructureAction;
  spot?: Spot;
  node?: number[];
  source?: string;
  text?: string;
  answer?: string;
}

export interface Branch {
  name: string;
  format: string;
  written: number;
  text: string;
  table: string[][];
  notTabular: string;
  clipped: boolean;
}

export interface Report {
  branches: Branch[];
  read: number;
  rejected: number;
  problems: Problem[];
  failed: boolean;
  partial: boolean;
}

export interface TraceNode {
  kind: "empty" | "literal" | "path" | "call" | "loop";
  text: string;
  function: string;
  parameter: string;
  optional: boolean;
  values: (string | null)[];
  arguments: TraceNode[];
}

type Nothing = Record<string, never>;

/** Each call's request and reply. */
interface Calls {
  list: [Nothing, { folder: string; files: FileEntry[] }];
  read: [{ path: string }, string | null];
  save: [{ path: string; text: string; expected: string | null }, boolean];
  functions: [Nothing, FunctionSummary[]];
  import: [{ path: string; root: string }, string];
  startStructure: [{ root: string; format: string }, string];
  startMap: [Subject & { input: string; output: string }, string];
  describe: [Subject & { open: string[] }, Description];
  declaration: [Subject & { element: string }, Declaration];
  edit: [Subject & { edit: Edit }, Outcome];
  complete: [Subject & { spot: Spot | null; before: string }, Completion];
  findSample: [Subject, string | null];
  readSample: [Subject & { sample: string; record: number }, SampleValues];
  preview: [Subject & { trial: Trial; asTables: boolean }, Report];
  trace: [Subject & { trial: Trial; spot: Spot; record: number }, TraceNode];
  run: [
    Subject & { trial: Trial; delivery: { format: string; oneFile: boolean } },
    { report: Report; downloads: Download[] },
  ];
  stop: [Nothing, null];
}

/** The server dropped a request for a later one of its kind. */
export class Overtaken extends Error {}

async function post<Reply>(address: string, body: string | Blob): Promise<Reply> {
  const response = await fetch(address, { method: "POST", body }).catch(() => {
    throw new Error("The editor's server does not answer. Is `graft edit` still running?");
  });
  if (!response.ok) throw new (response.status === 409 ? Overtaken : Error)(await response.text());
  return (await response.json()) as Reply;
}

export function call<Name extends keyof Calls>(name: Name, request: Calls[Name][0]): Promise<Calls[Name][1]> {
  return post(`api/${name}`, new Blob([JSON.stringify(request)], { type: "application/json" }));
}

/** False if there is such a file and it is not to be replaced. */
export function upload(path: string, file: File, replace: boolean): Promise<boolean> {
  const address = `upload?path=${encodeURIComponent(path)}${replace ? "&replace=1" : ""}`;
  return post(address, file.slice(0, file.size, "application/octet-stream"));
}
