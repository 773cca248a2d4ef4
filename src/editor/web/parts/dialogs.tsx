// The dialogs that make files and choose data.
import type { VNode } from "preact";
import { call } from "../protocol";
import { create, currentPath, drafts, filesOf, kindOf } from "../state/documents";
import { importFile, storeFiles } from "../state/importing";
import { ask, attempt, dialog } from "../state/prompts";
import { chosenSamples, description, parameters, trial, tryEdit, view } from "../state/session";
import { fileName, messageOf, stem } from "../wording";
import { Labelled, Options } from "./controls";
import { FormDialog } from "./Modal";

export const formats = ["xml", "json", "jsonl", "csv", "xlsx"];

const NameField = (): VNode => (
  <Labelled label="Name">
    <input name="name" required autocomplete="off" spellcheck={false} pattern={String.raw`[^\/\\]+`} />
  </Labelled>
);

function StructureField({ label, name, first }: { label: string; name: string; first?: string }): VNode {
  const paths = filesOf("structure").toSorted((left, right) => Number(right === first) - Number(left === first));
  return (
    <Labelled label={label}>
      <select name={name} required>
        <Options values={paths} name={stem} />
      </select>
    </Labelled>
  );
}

export function StructureDialog(): VNode {
  const submit = async (field: (name: string) => string): Promise<void> => {
    const text = await call("startStructure", { root: field("root") || "root", format: field("format") });
    create(`structures/${field("name")}.structure`, text);
    view.value = "design";
  };
  return (
    <FormDialog title="New structure" action="Create" onSubmit={submit}>
      <NameField />
      <Labelled label="Root element">
        <input name="root" placeholder="root" autocomplete="off" />
      </Labelled>
      <Labelled label="Format">
        <select name="format">
          <Options values={formats} />
        </select>
      </Labelled>
    </FormDialog>
  );
}

export function MapDialog(): VNode {
  const submit = async (field: (name: string) => string): Promise<void> => {
    const path = `maps/${field("name")}.map`;
    create(
      path,
      await call("startMap", { path, drafts: drafts.value, input: field("input"), output: field("output") }),
    );
    view.value = "design";
  };
  return (
    <FormDialog title="New map" action="Create" onSubmit={submit}>
      <NameField />
      <StructureField label="Input" name="input" />
      <StructureField
        label="Output"
        name="output"
        first={kindOf(currentPath.peek()) === "structure" ? currentPath.peek() : undefined}
      />
    </FormDialog>
  );
}

export function LookupDialog(): VNode {
  const submit = async (field: (name: string) => string): Promise<void> => {
    const source = field("structure");
    const file =
      field("file") ||
      chosenSamples.value[source] ||
      (await call("findSample", { path: source, drafts: drafts.value }));
    await tryEdit({ action: "addLookup", source, text: file ?? "" });
  };
  return (
    <FormDialog title="Add a lookup" action="Add" onSubmit={submit}>
      <StructureField label="Structure" name="structure" />
      <Labelled label="Data">
        <select name="file">
          <option value="">The file that fits best</option>
          <Options values={filesOf("sample")} />
        </select>
      </Labelled>
      <p class="note">Then drag the lookup's key onto the input element that it must equal.</p>
    </FormDialog>
  );
}

export function DataDialog(): VNode {
  const { inputs = [], parameters: declared = {} } = description.peek() ?? {};
  const submit = (field: (name: string) => string): void => {
    const chosen = inputs.map(({ key, file }) => [file, field(`file${key}`)] as const);
    chosenSamples.value = { ...chosenSamples.value, ...Object.fromEntries(chosen) };
    parameters.value = Object.fromEntries(Object.keys(declared).map((name) => [name, field(`$${name}`)]));
  };
  return (
    <FormDialog title="Data for the preview" action="Use" onSubmit={submit}>
      {inputs.map(({ key }) => (
        <Labelled key={key} label={key ? `Lookup ${key}` : "Sample"}>
          <select name={`file${key}`}>
            {filesOf("sample").map((path) => (
              <option key={path} selected={path === trial.peek().files[key]}>
                {path}
              </option>
            ))}
          </select>
        </Labelled>
      ))}
      {Object.entries(declared).map(([name, fallback]) => (
        <Labelled key={name} label={`$${name}`}>
          <input name={`$${name}`} placeholder={fallback || "required"} defaultValue={parameters.peek()[name]} />
        </Labelled>
      ))}
    </FormDialog>
  );
}

/** A schema may offer several roots, which the refusal names. */
export async function importOrAsk(path: string): Promise<void> {
  try {
    await importFile(path);
  } catch (error) {
    if (!filesOf("schema").includes(path)) throw error;
    dialog.value = (
      <FormDialog
        title={`Import ${fileName(path)}`}
        action="Import"
        refusal={messageOf(error)}
        onSubmit={(field) => importFile(path, field("root"))}
      >
        <Labelled label="Root element">
          <input name="root" autocomplete="off" />
        </Labelled>
      </FormDialog>
    );
  }
}

export function receiveFiles(files: File[]): void {
  const receive = async (): Promise<void> => {
    const paths = await storeFiles(files);
    const schemas = paths.filter((path) => filesOf("schema").includes(path));
    const answers = schemas.map((id) => ({ id, label: fileName(id), detail: "" }));
    const main = schemas.length > 1 ? await ask("Which schema describes the document?", answers) : schemas[0];
    for (const path of schemas.length === 0 ? paths : main ? [main] : []) await importOrAsk(path);
  };
  attempt(receive());
}

export function pickFiles(): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.onchange = () => receiveFiles([...(input.files ?? [])]);
  input.click();
}
