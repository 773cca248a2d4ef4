import type { VNode } from "preact";

const drawings = {
  chevron: "M6 4l4 4-4 4",
  back: "M10 4L6 8l4 4",
  plus: "M8 3v10M3 8h10",
  search: "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.5 10.5L14 14",
  undo: "M5.5 3L2.5 6l3 3M2.5 6H10a3.5 3.5 0 010 7H7",
  redo: "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 000 7h3",
  play: "M4.5 3v10l8-5z",
  upload: "M8 10V2.5M5 5.5l3-3 3 3M2.5 10v3.5h11V10",
  download: "M8 2.5V10M5 7l3 3 3-3M2.5 10v3.5h11V10",
  structure: "M2.5 3h6M4.5 3v9.5h3M4.5 8h3M10 8h3.5M10 12.5h3.5",
  map: "M2 8h1.5C8 8 7 3.5 11.5 3.5H14M3.5 8C8 8 7 12.5 11.5 12.5H14",
  job: "M2.5 4l1 1 2-2M2.5 11l1 1 2-2M8 4h5.5M8 11h5.5",
  sample: "M3.5 2h6l3 3v9h-9zM6 8h4M6 11h4",
  schema: "M3.5 2h6l3 3v9h-9zM7 7.5L5.5 9 7 10.5M9 7.5L10.5 9 9 10.5",
  loop: "M11 2l2 2-2 2M13 4H6a3 3 0 00-3 3M5 14l-2-2 2-2M3 12h7a3 3 0 003-3",
  filter: "M2.5 3h11L9.5 8v4.5l-3 1.5V8z",
  join: "M6 4a4 4 0 100 8 4 4 0 000-8zM10 4a4 4 0 100 8 4 4 0 000-8z",
  alert: "M8 2a6 6 0 100 12A6 6 0 008 2zM8 5v3.5M8 11v.01",
  check: "M3 8.5l3.5 3.5L13 4.5",
  trash: "M2.5 4h11M6 4V2.5h4V4M4 4l.5 9.5h7L12 4",
  copy: "M5.5 5.5h8v8h-8zM10.5 5.5v-3h-8v8h3",
  code: "M5.5 4.5L2 8l3.5 3.5M10.5 4.5L14 8l-3.5 3.5",
  sliders: "M2.5 5h11M2.5 11h11M6 3v4M10 9v4",
  theme: "M13.5 9.5A6 6 0 016.5 2.5a6 6 0 107 7z",
  keys: "M1.5 4h13v8h-13zM4.5 6.75v.01M8 6.75v.01M11.5 6.75v.01M5 9.5h6",
  sidebar: "M2 3h12v10H2zM6 3v10",
};

export type IconName = keyof typeof drawings;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={drawings[name]} />
    </svg>
  );
}
