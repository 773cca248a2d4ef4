// Dragging, by pointer or by keyboard. Whatever can be dropped on has a `data-drop` and hears a "carried" event.
import { signal } from "@preact/signals";

/** An "orphan" is the mapping of an output element that is gone. */
export interface Cargo {
  kind: "input" | "function" | "orphan";
  id: string;
  label: string;
}
export interface Point {
  x: number;
  y: number;
}

const dragThreshold = 4;
const scrollMargin = 24;

export const cargo = signal<Cargo | undefined>(undefined);
/** Nothing while the cargo is carried by keyboard. */
export const pointer = signal<Point | undefined>(undefined);

export function dropTarget(receive: (dropped: Cargo) => void): object {
  return { "data-drop": "", oncarried: (event: CustomEvent<Cargo>) => receive(event.detail) };
}

/** Takes what is being carried, if anything is. */
export function takeCargo(): Cargo | undefined {
  const carried = cargo.peek();
  cargo.value = pointer.value = undefined;
  return carried;
}

function scrollNearEdge({ x, y }: Point): void {
  const list = document.elementFromPoint(x, y)?.closest(".rows");
  if (!list) return;
  const { top, bottom } = list.getBoundingClientRect();
  list.scrollBy(0, y < top + scrollMargin ? -8 : y > bottom - scrollMargin ? 8 : 0);
}

export function startDrag(start: PointerEvent, carried: Cargo): void {
  if (start.button !== 0) return;
  const listening = new AbortController();
  const scrolling = setInterval(() => pointer.value && scrollNearEdge(pointer.value), 30);
  let dragging = false;
  const move = ({ clientX: x, clientY: y }: PointerEvent): void => {
    if (!dragging && Math.hypot(x - start.clientX, y - start.clientY) < dragThreshold) return;
    if (!dragging) cargo.value = carried;
    dragging = true;
    if (cargo.peek()) pointer.value = { x, y };
  };
  const end = (event: PointerEvent): void => {
    listening.abort();
    clearInterval(scrolling);
    const detail = dragging && takeCargo();
    const target = document.elementFromPoint(event.clientX, event.clientY)?.closest("[data-drop]");
    if (detail && event.type === "pointerup") target?.dispatchEvent(new CustomEvent("carried", { detail }));
  };
  addEventListener("pointermove", move, { signal: listening.signal });
  addEventListener("pointerup", end, { signal: listening.signal });
  addEventListener("pointercancel", end, { signal: listening.signal });
}
