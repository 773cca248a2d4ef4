// The links between the trees. The drawing is 100 units wide, however wide the gap is.
import type { VNode } from "preact";
import type { Link } from "../protocol";
import { activeSide, inputs, links, litLinks, outputs } from "../state/board";
import { type Outline, rowHeight } from "../state/outline";
import { chosenField, selected } from "../state/session";
import { classes } from "./controls";

function heightOf(outline: Outline, key: string): number | undefined {
  const position = outline.position(key);
  return position === undefined ? undefined : (position + 0.5) * rowHeight - outline.scroll.value;
}

function shapeOf(link: Link): string | undefined {
  const from = heightOf(inputs, link.source);
  const to = link.partner ? heightOf(inputs, link.partner) : heightOf(outputs, link.target);
  if (from === undefined || to === undefined) return undefined;
  const outOfView = (y: number): boolean => y < 0 || y > inputs.height.value;
  if (outOfView(from) && outOfView(to)) return undefined;
  return link.partner ? `M0 ${from}C30 ${from} 30 ${to} 0 ${to}` : `M0 ${from}C50 ${from} 50 ${to} 100 ${to}`;
}

function select(link: Link): void {
  activeSide.value = "output";
  selected.value = link.target;
  chosenField.value = link.role === "join" ? "loop" : link.role;
}

export function Curves(): VNode {
  const lit = litLinks.value;
  // Links between folded elements fall on one another: the last of them, and so a lit or broken one, is drawn.
  const rank = (link: Link): number => Number(lit.has(link)) + 2 * Number(link.broken);
  const curves = new Map<string, [Link, string]>();
  for (const link of links.value.toSorted((left, right) => rank(left) - rank(right))) {
    const shape = shapeOf(link);
    if (shape) curves.set(link.role + shape, [link, shape]);
  }
  return (
    <div class="gap">
      <svg
        class={classes("curves", lit.size > 0 && "focused")}
        viewBox={`0 0 100 ${inputs.height.value || 1}`}
        preserveAspectRatio="none"
        aria-hidden="true"
      >
        {[...curves].map(([key, [link, shape]]) => (
          <g
            key={key}
            class={classes(
              "link",
              `role-${link.role}`,
              link.implied && "implied",
              link.broken && "broken",
              lit.has(link) && "lit",
            )}
            data-source={link.source}
            data-target={link.target}
            onClick={() => select(link)}
          >
            <path class="reach" d={shape} />
            <path d={shape} />
          </g>
        ))}
      </svg>
    </div>
  );
}
