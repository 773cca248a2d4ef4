// The folder's files, by kind.
import type { VNode } from "preact";
import type { FileKind } from "../protocol";
import { currentPath, drafts, filesOf, open } from "../state/documents";
import { ask, attempt, dialog } from "../state/prompts";
import { chosenSamples, description } from "../state/session";
import { fileName, stem } from "../wording";
import { arrowThrough, IconButton } from "./controls";
import { importOrAsk, MapDialog, pickFiles, StructureDialog } from "./dialogs";
import { Icon } from "./Icon";

export const newMap = (): void => void (dialog.value = <MapDialog />);
export const newStructure = (): void => void (dialog.value = <StructureDialog />);

async function useData(path: string, kind: FileKind): Promise<void> {
  const input = kind === "sample" ? description.value?.inputs[0] : undefined;
  const answer = await ask(path, [
    ...(input ? [{ id: "preview", label: "Preview the map with it", detail: "" }] : []),
    { id: "import", label: "Import it as a structure", detail: "" },
  ]);
  if (answer === "import") await importOrAsk(path);
  else if (answer && input) chosenSamples.value = { ...chosenSamples.value, [input.file]: path };
}

function Group({ title, kind, action }: { title: string; kind: FileKind; action?: VNode }): VNode | null {
  const paths = filesOf(kind);
  const data = kind === "sample" || kind === "schema";
  if (paths.length === 0 && !action) return null;
  return (
    <section aria-label={title}>
      <header>
        <h2>{title}</h2>
        {action}
      </header>
      {paths.map((path) => (
        <button
          key={path}
          class="plain entry"
          title={path}
          aria-current={path === currentPath.value}
          onClick={() => attempt(data ? useData(path, kind) : open(path))}
        >
          <Icon name={kind} />
          <span>{data ? fileName(path) : stem(path)}</span>
          {path in drafts.value && <i class="unsaved" title="Not saved" />}
        </button>
      ))}
      {paths.length === 0 && <p class="note">None yet</p>}
    </section>
  );
}

export function Files(): VNode {
  return (
    <nav class="files" data-region aria-label="Files" onKeyDown={arrowThrough(".entry")}>
      <Group
        title="Maps"
        kind="map"
        action={
          <IconButton icon="plus" label="New map" disabled={filesOf("structure").length === 0} onClick={newMap} />
        }
      />
      <Group
        title="Structures"
        kind="structure"
        action={<IconButton icon="plus" label="New structure" onClick={newStructure} />}
      />
      <Group title="Jobs" kind="job" />
      <Group
        title="Samples"
        kind="sample"
        action={<IconButton icon="upload" label="Import a file" onClick={pickFiles} />}
      />
      <Group title="Schemas" kind="schema" />
    </nav>
  );
}
