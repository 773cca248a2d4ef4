// Each edit types a new constant into an element's value. The clock runs in the page, from the Enter key to the frame
// after the preview holds that constant: the edit, the check, the run, both requests and the drawing.
import { appendFileSync, copyFileSync, statSync } from "node:fs";
import { cpus } from "node:os";
import { join, resolve } from "node:path";
import { Editor, eventually } from "../../tests/editor/harness.js";

const edits = 40;
const goal = 100;

function readings() {
  const editor = new Editor({ "sample.xml": "<readings>\n" });
  for (const folder of ["structures", "maps"]) {
    for (const name of folder === "maps"
      ? ["readings.map"]
      : ["readings_input.structure", "readings_output.structure"]) {
      copyFileSync(new URL(`../../${folder}/${name}`, import.meta.url), join(editor.folder, name));
    }
  }
  const reading = (_, n) =>
    `<reading><Timestamp>${1 + (n % 12)}/${1 + (n % 28)}/2019 3:25 AM</Timestamp><AmbientTempF>${n % 90}.5</AmbientTempF>` +
    `<ProbeTempF>${n % 10 ? n % 70 : "N/C"}</ProbeTempF><Humidity>${n % 100}</Humidity></reading>\n`;
  const block = Array.from({ length: 10_000 }, reading).join("");
  const sample = join(editor.folder, "sample.xml");
  while (statSync(sample).size < 100e6) appendFileSync(sample, block);
  appendFileSync(sample, "</readings>\n");
  return { name: "readings, 100 MB sample", editor, element: "/valid/reading/Humidity" };
}

function invoice(schema, sample) {
  const editor = new Editor({ "copy.map": "input invoice\noutput invoice\n\ncbc:ID = cbc:ID\n*\n" });
  editor.graft("import", resolve(schema), "--root", "Invoice", "-o", "invoice.structure");
  copyFileSync(sample, join(editor.folder, "invoice.xml"));
  return { name: "UBL invoice to UBL invoice", editor, element: "/cbc:ID" };
}

function timeNextEdit(constant) {
  window.timing = new Promise((done) => {
    let start;
    addEventListener("keydown", (event) => (start = event.timeStamp), { capture: true, once: true });
    const preview = document.querySelector(".preview");
    const observer = new MutationObserver(() => {
      if (!preview.textContent.includes(`>${constant}<`)) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
    });
    observer.observe(preview, { subtree: true, childList: true, characterData: true });
  });
}

async function measure({ name, editor, element }) {
  const times = [];
  try {
    const page = await editor.browse();
    await editor.row("output", element).click();
    await eventually(() => editor.preview(), /</);
    for (let constant = 700_001; times.length < edits; constant++) {
      await editor.field("Value").fill(String(constant));
      await page.waitForTimeout(300);
      await page.evaluate(timeNextEdit, constant);
      await page.keyboard.press("Enter");
      times.push(await page.evaluate(() => window.timing));
    }
  } finally {
    await editor.close();
  }
  times.sort((left, right) => left - right);
  const [median, ninetieth, slowest] = [0.5, 0.9, 1].map((share) => Math.round(times[Math.ceil(share * edits) - 1]));
  console.log(`| ${name} | ${median} ms | ${ninetieth} ms | ${slowest} ms |`);
  if (median >= goal) process.exitCode = 1;
}

const [schema, sample] = process.argv.slice(2);
console.log(`${edits} edits each, on ${cpus().length} cores of ${cpus()[0].model}\n`);
console.log("| map | median | 90th percentile | slowest |\n|---|---|---|---|");
await measure(readings());
if (sample) await measure(invoice(schema, sample));
else console.error("UBL was left out: give its Invoice schema and an invoice as arguments.");
