// Runs the map on the whole sample, and offers the results.
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { call, type Download, type Report } from "../protocol";
import { attempt, closeDialog } from "../state/prompts";
import { previewed, type Reply, subject, trial } from "../state/session";
import { byteSize, counted, fileName, messageOf } from "../wording";
import { Labelled, Message, Options, Switch } from "./controls";
import { formats } from "./dialogs";
import { Icon } from "./Icon";
import { Modal } from "./Modal";
import { ProblemList } from "./Problems";

interface Run {
  report: Report;
  downloads: Download[];
}

function Results({ report, downloads }: Run): VNode {
  return (
    <>
      {!report.failed && (
        <p role="status">
          {counted(report.read, "record")} read, {report.rejected.toLocaleString("en")} rejected.
        </p>
      )}
      <div class="answers">
        {downloads.map(({ name, size, address }, index) => (
          <a key={address} href={address} download={name}>
            <Icon name="download" />
            <b>{name}</b>
            <span>
              {counted(report.branches[index]?.written ?? report.rejected, "record")}, {byteSize(size)}
            </span>
          </a>
        ))}
      </div>
      <ProblemList problems={report.problems.slice(0, 3)} />
    </>
  );
}

export function RunDialog(): VNode {
  const [format, setFormat] = useState("");
  const [oneFile, setOneFile] = useState(false);
  const [{ value, error }, setReply] = useState<Reply<Run>>({});
  useEffect(() => {
    let wanted = true;
    setReply({});
    call("run", { ...subject.peek(), trial: trial.peek(), delivery: { format, oneFile } }).then(
      (run) => wanted && setReply({ value: run }),
      (failure: unknown) => wanted && setReply({ error: messageOf(failure) }),
    );
    return () => void (wanted = false);
  }, [format, oneFile]);
  const close = (): void => {
    attempt(call("stop", {}));
    closeDialog();
  };
  return (
    <Modal title={`Run on ${fileName(trial.value.files[""] ?? "")}`} onClose={close}>
      <Labelled label="Format">
        <select value={format} onChange={(event) => setFormat(event.currentTarget.value)}>
          <option value="">The output's own</option>
          <Options values={formats} />
        </select>
      </Labelled>
      {(previewed.value.value?.branches.length ?? 0) > 1 && (
        <Switch
          label="Files"
          value={oneFile}
          options={[
            [false, "A file for each branch"],
            [true, "One file"],
          ]}
          onChange={setOneFile}
        />
      )}
      {value ? (
        <Results {...value} />
      ) : error ? (
        <p class="refusal" role="alert">
          <Message text={error} />
        </p>
      ) : (
        <progress />
      )}
      <div class="actions">
        <button onClick={close}>{value || error ? "Close" : "Stop"}</button>
      </div>
    </Modal>
  );
}
