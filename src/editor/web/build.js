// node build.js PACKAGES OUTPUT: bundles the page with the packages installed in the folder PACKAGES, and writes it as
// the C++ source OUTPUT, so that the editor is a single executable.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, extname, join, resolve } from "node:path";
import { argv } from "node:process";

const here = import.meta.dirname;
const modules = resolve(argv[2], "node_modules");
const esbuild = createRequire(modules)("esbuild");

const bundle = esbuild.buildSync({
  absWorkingDir: here,
  entryPoints: { page: "main.tsx" },
  nodePaths: [modules],
  loader: { ".woff2": "dataurl" },
  bundle: true,
  minify: true,
  metafile: true,
  target: "es2022",
  outdir: "page",
  write: false,
});

function licences() {
  const packages = Object.keys(bundle.metafile.inputs).map(
    (path) => /node_modules\/((@[^/]+\/)?[^/]+)/.exec(path)?.[1],
  );
  return [...new Set(packages.filter(Boolean))].sort().map((name) => {
    const file = readdirSync(join(modules, name)).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name}\n\n${file ? readFileSync(join(modules, name, file), "utf8") : ""}\n`;
  });
}

const files = [
  ...bundle.outputFiles.map((file) => [basename(file.path), file.text]),
  ...["index.html", "icon.svg"].map((name) => [name, readFileSync(join(here, name), "utf8")]),
  ["licences.txt", licences().join("\n")],
];
const types = {
  ".js": "text/javascript",
  ".css": "text/css",
  ".html": "text/html",
  ".svg": "image/svg+xml",
  ".txt": "text/plain",
};
const entries = files.map(
  ([name, text]) => `    {"${name}", "${types[extname(name)]}; charset=utf-8", R"graft_page(${text})graft_page"sv},\n`,
);
writeFileSync(
  argv[3],
  `#include "page.h"\n\nusing namespace std::literals;\n\nconst std::vector<graft::editor::PageFile> graft::editor::kPage = {\n${entries.join("")}};\n`,
);
