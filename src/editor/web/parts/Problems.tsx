import type { VNode } from "preact";
import type { Problem } from "../protocol";
import { activeSide } from "../state/board";
import { filesOf } from "../state/documents";
import { attempt } from "../state/prompts";
import { selected, showLine, view } from "../state/session";
import { placeName } from "../wording";
import { classes, Message } from "./controls";
import { Icon } from "./Icon";

function visit({ diagnostic: { place }, element }: Problem): void {
  const inDefinition = filesOf("map", "structure", "job").includes(place.file);
  if (element !== null && (view.value === "design" || !inDefinition)) {
    view.value = "design";
    activeSide.value = "output";
    selected.value = element;
  } else if (inDefinition) attempt(showLine(place.file, place.line));
}

export function ProblemList({ problems }: { problems: Problem[] }): VNode | null {
  if (problems.length === 0) return null;
  return (
    <ul class="problems">
      {problems.map((problem, index) => {
        const { message, hint, place, warning } = problem.diagnostic;
        return (
          <li key={index}>
            <button class={classes("plain", warning ? "mild" : "bad")} onClick={() => visit(problem)}>
              <Icon name="alert" />
              <span class="words">
                <Message text={message} />
                {hint && (
                  <small>
                    <Message text={hint} />
                  </small>
                )}
              </span>
              <span class="place">
                {placeName(place)}
                {problem.element && <small>{problem.element.slice(1)}</small>}
              </span>
            </button>
          </li>
        );
      })}
    </ul>
  );
}
