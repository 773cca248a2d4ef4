import { effect } from "@preact/signals";
import { render } from "preact";
import { App } from "./parts/App";
import { pressKey } from "./parts/commands";
import { currentPath, drafts, filesOf, open, refresh } from "./state/documents";
import { attempt } from "./state/prompts";
import "./styles/all.css";
import { fileName } from "./wording";

const refreshInterval = 2000;

async function start(): Promise<void> {
  await refresh();
  const known = filesOf("map", "structure", "job");
  const first = known.find((path) => `#${encodeURI(path)}` === location.hash) ?? filesOf("map")[0] ?? known[0];
  if (first) await open(first).finally(show);
  else show();
}

function show(): void {
  render(<App />, document.body);
  effect(() => {
    const path = currentPath.value;
    document.title = path ? `${fileName(path)} – Graft` : "Graft";
    if (path) history.replaceState(null, "", `#${encodeURI(path)}`);
  });
  setInterval(() => document.hidden || attempt(refresh()), refreshInterval);
}

addEventListener("keydown", pressKey);
addEventListener("beforeunload", (event) => Object.keys(drafts.value).length > 0 && event.preventDefault());
attempt(start());
