// Each branch of the result, and whatever went wrong.
import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { effect, signal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Branch } from "../protocol";
import { dialog } from "../state/prompts";
import { asTables, previewed, problems, samplesKnown, selected, trial } from "../state/session";
import { counted, fileName } from "../wording";
import { dataColouring, showText } from "./code";
import { Blank, classes, Message, Switch } from "./controls";
import { DataDialog } from "./dialogs";
import { Icon } from "./Icon";
import { ProblemList } from "./Problems";

const chosenBranch = signal("");
const showsProblems = signal(false);

effect(() => {
  const name = selected.value?.split("/")[1];
  if (previewed.peek().value?.branches.some((branch) => branch.name === name)) chosenBranch.value = name ?? "";
});

function Text({ branch }: { branch: Branch }): VNode {
  const holder = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  useLayoutEffect(() => {
    const extensions = [
      branch.format === "csv" ? [] : dataColouring,
      EditorState.readOnly.of(true),
      EditorView.contentAttributes.of({ "aria-label": "Result" }),
    ];
    const view = new EditorView({ parent: holder.current as HTMLDivElement, extensions });
    editor.current = view;
    return () => view.destroy();
  }, []);
  useLayoutEffect(() => void (editor.current && showText(editor.current, branch.text)), [branch.text]);
  return <div class="code" ref={holder} />;
}

function Table({ branch }: { branch: Branch }): VNode {
  const [header = [], ...rows] = branch.table;
  if (branch.notTabular)
    return (
      <Blank icon="sample" title="This is not one table">
        <Message text={branch.notTabular} />
      </Blank>
    );
  return (
    <div class="table" tabIndex={0}>
      <table>
        <thead>
          <tr>
            <th />
            {header.map((name) => (
              <th>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, index) => (
            <tr>
              <th>{index + 1}</th>
              {cells.map((cell) => (
                <td>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

const chooseData = (): void => void (dialog.value = <DataDialog />);

function Result({ branch }: { branch: Branch | undefined }): VNode | null {
  const { value: report, error } = previewed.value;
  if (showsProblems.value || (!branch && problems.value.some(({ diagnostic }) => !diagnostic.warning))) {
    if (problems.value.length === 0) return <Blank icon="check" title="No problems" />;
    return (
      <div class="scroll">
        <ProblemList problems={problems.value} />
      </div>
    );
  }
  if (error)
    return (
      <Blank icon="alert" title="No preview">
        <Message text={error} />
      </Blank>
    );
  if (!report && samplesKnown.value && !trial.value.files[""]) {
    return (
      <Blank icon="sample" title="No sample fits the input">
        <button onClick={chooseData}>Choose a sample</button>
      </Blank>
    );
  }
  if (!branch) return null;
  return branch.table.length > 0 || branch.notTabular ? (
    <Table branch={branch} />
  ) : (
    <Text key={branch.name + branch.format} branch={branch} />
  );
}

function Status({ branch }: { branch: Branch | undefined }): VNode {
  const report = previewed.value.value;
  const sample = trial.value.files[""];
  return (
    <footer>
      <button class="plain" title="Choose samples and parameters" onClick={chooseData}>
        <Icon name="sliders" />
        <span>{sample ? fileName(sample) : "Choose a sample"}</span>
      </button>
      <span class="spring" />
      {report && !report.failed && (
        <span class="counts" role="status">
          {report.partial
            ? `From the first ${counted(report.read, "record")} only`
            : `${counted(report.read, "record")} read`}
          {branch?.clipped && ", shown in part"}
          {report.rejected > 0 && <b class="bad">, {report.rejected.toLocaleString("en")} rejected</b>}
        </span>
      )}
    </footer>
  );
}

export function Preview(): VNode {
  const branches = previewed.value.value?.branches ?? [];
  const shown = branches.find(({ name }) => name === chosenBranch.value) ?? branches[0];
  const severe = problems.value.some(({ diagnostic }) => !diagnostic.warning);
  const show = (name: string): void => {
    chosenBranch.value = name;
    showsProblems.value = false;
  };
  return (
    <section class="card preview" data-region aria-label="Preview">
      <header>
        <div class="tabs" role="tablist">
          {branches.map(({ name, written }) => (
            <button
              key={name}
              role="tab"
              aria-selected={!showsProblems.value && name === shown?.name}
              onClick={() => show(name)}
            >
              {name} <span class="count">{written.toLocaleString("en")}</span>
            </button>
          ))}
          {!shown && (
            <button role="tab" aria-selected={!showsProblems.value} onClick={() => show("")}>
              Preview
            </button>
          )}
        </div>
        <span class="spring" />
        <button
          class={classes("plain problem-count", problems.value.length > 0 && (severe ? "bad" : "mild"))}
          aria-label="Problems"
          title="Problems"
          aria-pressed={showsProblems.value}
          onClick={() => (showsProblems.value = !showsProblems.value)}
        >
          <Icon name={problems.value.length > 0 ? "alert" : "check"} />
          {problems.value.length || ""}
        </button>
        <Switch
          label="Preview as"
          value={asTables.value}
          options={[
            [false, "Raw"],
            [true, "Table"],
          ]}
          onChange={(tables) => (asTables.value = tables)}
        />
      </header>
      <Result branch={shown} />
      <Status branch={shown} />
    </section>
  );
}
