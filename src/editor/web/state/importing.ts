// Samples and schemas, from the user's machine into the folder and from there into structures.
import { call, upload } from "../protocol";
import { stem } from "../wording";
import { create, filesOf, onDisk, refresh } from "./documents";
import { ask, tell } from "./prompts";
import { chosenSamples, view } from "./session";

function freePath(name: string): string {
  const taken = filesOf("structure").map(stem);
  let free = name;
  for (let number = 2; taken.includes(free); number++) free = `${name}_${number}`;
  return `structures/${free}.structure`;
}

export async function importFile(file: string, root = ""): Promise<void> {
  const text = await call("import", { path: file, root });
  const path = freePath(stem(file).replace(/\.schema$/, ""));
  if (onDisk.peek().some((entry) => entry.path === file && entry.kind === "sample")) {
    chosenSamples.value = { ...chosenSamples.peek(), [path]: file };
  }
  create(path, text);
  view.value = "design";
  tell(`Imported as ${path}`);
}

async function store(file: File): Promise<string | undefined> {
  const path = `${/\.(xsd|schema\.json)$/i.test(file.name) ? "schemas" : "samples"}/${file.name}`;
  const taken = onDisk.peek().some((entry) => entry.path === path);
  if (!taken && (await upload(path, file, false))) return path;
  const answer = await ask(`There is already a file ${path}.`, [
    { id: "keep", label: "Use the one in the folder", detail: "" },
    { id: "replace", label: "Replace it", detail: "" },
  ]);
  if (answer === "replace") await upload(path, file, true);
  return answer && path;
}

/** Stores all the files before any is imported, since schemas include one another. */
export async function storeFiles(files: File[]): Promise<string[]> {
  const paths: string[] = [];
  for (const file of files) {
    const path = await store(file);
    if (path) paths.push(path);
  }
  await refresh();
  return paths;
}
