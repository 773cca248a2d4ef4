import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, withEditor } from "./harness.js";

const reading = (time, ambient, probe, humidity) =>
  `<reading><Timestamp>${time}</Timestamp><AmbientTempF>${ambient}</AmbientTempF>` +
  `<ProbeTempF>${probe}</ProbeTempF><Humidity>${humidity}</Humidity></reading>`;

const sample = `<readings>
${reading("1/7/2019 3:25 AM", "41.6", "35", "70")}
${reading("2/5/2019 12:04 AM", "45.0", "N/C", "68")}
${reading("12/30/2019 12:40 PM", "-3.5", "30.25", "91")}
</readings>`;

async function importSample(editor) {
  const choosing = editor.page.waitForEvent("filechooser");
  await editor.button("Choose a file").click();
  await (await choosing).setFiles({ name: "readings.xml", mimeType: "text/xml", buffer: Buffer.from(sample) });
  await eventually(() => editor.row("elements", "/reading/Humidity").innerText(), /70/);
}

async function makeOutput(editor) {
  const row = (key) => editor.row("elements", key);
  const set = async (key, label, text, shown) => {
    await row(key).click();
    await eventually(() => editor.field("Name").inputValue(), key.split("/").at(-1) || "root");
    await editor.enter(editor.field(label), text);
    await shown.waitFor();
  };
  const setType = (key, type) => set(key, "Type", type, row(key).getByText(type, { exact: true }));

  await editor.button("New structure").click();
  await editor.enter(editor.page.getByRole("dialog").getByLabel("Name"), "sorted");
  await eventually(() => row("").innerText(), /root/);
  for (const branch of ["valid", "invalid", "cleansed"]) await set("", "Add a child", branch, row(`/${branch}`));
  await set("/valid", "Inherits", "readings", row("/valid/reading/Humidity"));
  await setType("/valid/reading/Timestamp", "datetime");
  await setType("/valid/reading/AmbientTempF", "double");
  await setType("/valid/reading/Humidity", "int32");
  for (const branch of ["invalid", "cleansed"]) {
    await set(`/${branch}`, "Inherits", "readings", row(`/${branch}/reading`));
    await setType(`/${branch}/reading/Timestamp`, "datetime");
    await setType(`/${branch}/reading/AmbientTempF`, "double");
  }
  await setType("/valid/reading/ProbeTempF", "double");
  await setType("/cleansed/reading/ProbeTempF", "double");
}

async function drawMap(editor) {
  const {
    page,
    page: { keyboard },
  } = editor;
  const holds = (path, pattern) => eventually(() => editor.slot(path).innerText(), pattern);
  const apply = async (name, path) => {
    await editor.slot(path).click();
    await editor.enter(editor.field("Functions"), name);
    await holds(path, new RegExp(name));
  };
  const type = async (path, text) => {
    await editor.slot(path).dblclick();
    await editor.enter(editor.field("Argument"), text);
    await editor.slot(path).locator(".node").getByText(text).waitFor();
  };
  const select = async (key) => {
    await editor.row("output", key).click();
    await eventually(() => page.locator(".inspector .subject").getAttribute("title"), key);
  };

  await editor.button("New map").click();
  await editor.enter(page.getByRole("dialog").getByLabel("Name"), "readings");
  await editor.map("/reading/AmbientTempF", "/valid/reading/AmbientTempF");
  await editor.row("output", "/valid/reading/Humidity").getByText("required").waitFor();
  for (const branch of ["valid", "invalid", "cleansed"]) {
    await editor.map("/reading", `/${branch}/reading`);
    await editor.row("output", `/${branch}/reading`).locator(".role-loop").waitFor();
    await select(`/${branch}/reading/Timestamp`);
    await holds("", /Timestamp/);
    await apply("ParseDateTime", "");
    await type("1", '"M/d/y h:m a"');
  }

  await select("/valid/reading");
  await apply("NotEqual", "");
  await editor.drag(editor.row("input", "/reading/ProbeTempF"), editor.slot("0"));
  await holds("0", /ProbeTempF/);
  await type("1", '"N/C"');

  await select("/invalid/reading");
  await editor.field("Filter").click();
  await keyboard.type("Pro");
  await page.getByRole("option", { name: "ProbeTempF" }).click();
  await keyboard.type(' == "N/C"');
  await keyboard.press("Enter");
  await editor.row("output", "/invalid/reading").locator(".role-filter").waitFor();

  await select("/cleansed/reading/ProbeTempF");
  await editor.field("Functions").fill("IfThenElse");
  await editor.drag(editor.button("IfThenElse"), editor.slot(""));
  await holds("1", /ProbeTempF/);
  await editor.drag(editor.row("input", "/reading/ProbeTempF"), editor.slot("0"));
  await holds("0", /ProbeTempF/);
  await apply("NotEqual", "0");
  await type("0.1", '"N/C"');
  await type("2", "-999");
  await holds("", /35/);
  await editor.button("Next record").click();
  await holds("0", /false/);
  await holds("", /-999/);
}

test(
  "the readings example, from an empty folder, by mouse and keyboard",
  withEditor({}, async (editor) => {
    await editor.browse();
    await importSample(editor);
    await makeOutput(editor);
    await drawMap(editor);
    await eventually(
      async () => (await editor.page.getByRole("tab").allInnerTexts()).join().replace(/\s+/g, " "),
      "valid 2,invalid 1,cleansed 3",
    );
    await editor.save();

    editor.graft(
      "run",
      "maps/readings.map",
      "samples/readings.xml",
      "-o",
      "valid=valid.xml",
      "-o",
      "invalid=invalid.xml",
      "-o",
      "cleansed=cleansed.xml",
    );
    const written = (name) => editor.read(`${name}.xml`).replace(/<\?.*?\?>|\s+/g, "");
    const first = reading("2019-01-07T03:25:00", "41.6", "35", "70");
    const second = (probe) => reading("2019-02-05T00:04:00", "45", probe, "68");
    const third = reading("2019-12-30T12:40:00", "-3.5", "30.25", "91");
    assert.equal(written("valid"), `<valid>${first}${third}</valid>`);
    assert.equal(written("invalid"), `<invalid>${second("N/C")}</invalid>`);
    assert.equal(written("cleansed"), `<cleansed>${first}${second("-999")}${third}</cleansed>`);
  }),
);
