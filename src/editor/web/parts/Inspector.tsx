// The selected output element's value, loop and filter.
import { computed, effect, signal } from "@preact/signals";
import type { VNode } from "preact";
import { call, type Field, type Spot } from "../protocol";
import { outputs, problemsAt, rulesAt } from "../state/board";
import { currentPath } from "../state/documents";
import { attempt } from "../state/prompts";
import {
  chosenField,
  currentKind,
  follow,
  perform,
  record,
  selected,
  settled,
  showLine,
  subject,
  trial,
} from "../state/session";
import { Blank, focusOn, IconButton, Switch } from "./controls";
import { ExpressionField } from "./ExpressionField";
import { FunctionTree } from "./FunctionTree";
import { ProblemList } from "./Problems";

const fieldNames: Record<Field, string> = { value: "Value", loop: "Loop", filter: "Filter" };
const hints: Record<Field, string> = {
  value: "Type an expression, or drop an input here",
  loop: "An input that repeats, then any of: join, where, group by, sort by",
  filter: "A condition: only what meets it is written",
};

const chosenRule = signal(0);
effect(() => {
  void selected.value;
  chosenRule.value = 0;
});

const element = computed(() => (selected.value === undefined ? undefined : outputs.find(selected.value)));
const rules = computed(() => rulesAt.value.get(selected.value ?? null) ?? []);

const fields = computed((): Field[] => {
  const { type = "", depth = 0, member } = element.value ?? {};
  const valued = (type !== "" && type !== "list") || rules.value.some((rule) => rule.value);
  const looped = member?.max !== 1 || rules.value.some((rule) => rule.loop);
  const offered = { value: valued, filter: depth > 0, loop: depth > 0 && (looped || !valued) };
  return (["value", "filter", "loop"] as const).filter((field) => offered[field]);
});

const spot = settled((): Required<Spot> | null => {
  const field = fields.value.find((name) => name === chosenField.value) ?? fields.value[0];
  if (currentKind.value !== "map" || !element.value || !field) return null;
  return { element: element.value.key, rule: Math.min(chosenRule.value, Math.max(0, rules.value.length - 1)), field };
});

effect(() => {
  void selected.value;
  if (element.peek()?.type) chosenField.value = "value";
});

const traced = follow(() => {
  const at = spot.value;
  if (!at || at.field === "loop") return undefined;
  return call("trace", { ...subject.value, trial: trial.value, spot: at, record: record.value }).then((root) => ({
    at,
    root,
  }));
});

const clauses = [
  ["order/line", "one for each of these"],
  ["join $l/row as $r on $r/id == id", "adds a lookup's row"],
  ["where quantity > 0", "keeps some"],
  ["group by customer", "one for each key"],
  ["sort by date desc limit 10", "orders and cuts"],
];

function Expression({ at }: { at: Required<Spot> }): VNode {
  const rule = rules.value[at.rule];
  const tree = traced.value.value;
  if (rule?.block) {
    return (
      <Blank icon="code" title={`Set by the block ${rule.block}`}>
        <code>{rule[at.field]}</code>
        <p>Other elements may share it, so it is edited in the text.</p>
      </Blank>
    );
  }
  return (
    <>
      <div class="expression">
        <ExpressionField
          spot={at}
          text={rule?.[at.field] ?? ""}
          label={fieldNames[at.field]}
          hint={hints[at.field]}
          onDone={(byKey) => byKey && focusOn("#output .rows")}
        />
      </div>
      <ProblemList problems={(problemsAt.value.get(at.element) ?? []).slice(0, 1)} />
      {at.field === "loop" ? (
        <dl class="clauses">
          {clauses.map(([code, meaning]) => (
            <>
              <dt>
                <code>{code}</code>
              </dt>
              <dd>{meaning}</dd>
            </>
          ))}
        </dl>
      ) : (
        <FunctionTree spot={at} root={tree?.at === at ? tree.root : undefined} />
      )}
    </>
  );
}

export function Inspector(): VNode {
  const at = spot.value;
  const rule = at && rules.value[at.rule];
  return (
    <section class="card inspector" data-region aria-label="Element">
      <header>
        <h2>Element</h2>
        {at && (
          <>
            <span class="subject" title={at.element}>
              {element.value?.member.name}
            </span>
            <span class="spring" />
            {rules.value.length > 1 && (
              <select
                aria-label="Statement"
                value={at.rule}
                onChange={(event) => (chosenRule.value = Number(event.currentTarget.value))}
              >
                {rules.value.map(({ line }, index) => (
                  <option key={index} value={index}>
                    line {line}
                  </option>
                ))}
              </select>
            )}
            <Switch
              label="Part"
              value={at.field}
              options={fields.value.map((field) => [field, fieldNames[field]] as const)}
              onChange={(field) => (chosenField.value = field)}
            />
            <IconButton
              icon="code"
              label="Show in the text"
              disabled={!rule}
              onClick={() => attempt(showLine(currentPath.value, rule?.line ?? 1))}
            />
            <IconButton
              icon="trash"
              label="Remove the mapping"
              disabled={!rule}
              onClick={() => perform({ action: "disconnect", spot: at })}
            />
          </>
        )}
      </header>
      {at ? (
        <Expression key={JSON.stringify(at)} at={at} />
      ) : (
        <Blank icon="map" title="Drag an input to an output">
          <p>A parent brings its children by name. Select an output element to give it a function or a filter.</p>
        </Blank>
      )}
    </section>
  );
}
