import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { eventually, withEditor } from "./harness.js";
import { heading, shop } from "./shop.js";

const path = "maps/dockets.map";
const withLine = (line) => shop[path].replace(/}\n$/, `  ${line}\n}\n`);
const result = (editor) => async () => JSON.parse(await editor.preview());
const keysOf = (page, tree) => page.locator(`#${tree} .row`).evaluateAll((rows) => rows.map((row) => row.dataset.key));

test(
  "a leaf brings its loop, and undo and redo retrace the steps",
  withEditor({ ...shop, [path]: heading }, async (editor) => {
    const { keyboard } = await editor.browse();
    await editor.map("/order/@id", "/docket/id");
    await eventually(result(editor), [{ id: "A1" }, { id: "A2" }]);
    await editor.map("/order/customer", "/docket/customer");
    await eventually(result(editor), [
      { id: "A1", customer: "Mill" },
      { id: "A2", customer: "Forge" },
    ]);
    await keyboard.press("Control+z");
    await eventually(result(editor), [{ id: "A1" }, { id: "A2" }]);
    await keyboard.press("Control+z");
    await eventually(() => editor.page.locator(".link").count(), 0);
    await keyboard.press("Control+Shift+z");
    await editor.save();
    assert.equal(editor.read(path), `${heading}\ndocket for order {\n  id = @id\n}\n`);
  }),
);

test(
  "dragging a lookup's key joins it",
  withEditor(shop, async (editor) => {
    const page = await editor.browse();
    await editor.button("Add a lookup").click();
    await page.getByRole("dialog").getByLabel("Structure").selectOption({ label: "states" });
    await editor.button("Add").click();
    await eventually(() => editor.row("input", "$states/row/label").innerText(), /Oregon/);
    await editor.drag(editor.row("input", "$states/row/code"), editor.row("input", "/order/state"));
    await editor.button(/Keep every docket/).click();
    await editor.row("output", "/docket").locator(".role-join").waitFor();
    await editor.map("$states/row/label", "/docket/region");
    const expected = [{ id: "A1", region: "Oregon" }, { id: "A2" }];
    await eventually(result(editor), expected);
    await editor.save();
    assert.deepEqual(JSON.parse(editor.graft("run", path, "samples/orders.xml")), expected);
  }),
);

test(
  "a repeating input offers aggregates, and a drop that cannot work says why",
  withEditor(shop, async (editor) => {
    await editor.browse();
    await editor.map("/order/customer", "/docket");
    await editor.shows("holds only other elements");
    await editor.map("/order/line/qty", "/docket/units");
    await editor.button(/^Sum/).click();
    await eventually(result(editor), [
      { id: "A1", units: 7 },
      { id: "A2", units: 9 },
    ]);
    await editor.save();
    assert.equal(editor.read(path), withLine("units = Sum(line/qty)"));
  }),
);

test(
  "edits go both ways between the text and the board",
  withEditor(shop, async (editor) => {
    const { keyboard } = await editor.browse();
    await editor.button("Text").click();
    await editor.shows("as printed on the label");
    await keyboard.press("Control+End");
    await keyboard.press("ArrowUp");
    await keyboard.insertText("  region = stat\n");
    await eventually(() => editor.page.locator(".cm-lintRange-error").innerText(), "stat");
    await keyboard.press("ArrowLeft");
    await keyboard.type("e");
    await eventually(result(editor), [
      { id: "A1", region: "OR" },
      { id: "A2", region: "ZZ" },
    ]);
    await editor.button("Design").click();
    await editor.page
      .locator('.link[data-source="/order/state"][data-target="/docket/region"]')
      .waitFor({ state: "attached" });
    await editor.map("/order/customer", "/docket/customer");
    await eventually(() => editor.preview(), /Mill/);
    await editor.button("Text").click();
    await editor.shows("customer = customer");
    await editor.save();
    assert.equal(editor.read(path), withLine("region = state\n  customer = customer"));
  }),
);

test(
  "a file with CRLF keeps it, through the text and the board",
  withEditor({ ...shop, [path]: shop[path].replaceAll("\n", "\r\n") }, async (editor) => {
    const { keyboard } = await editor.browse();
    await editor.map("/order/state", "/docket/region");
    await eventually(() => editor.preview(), /ZZ/);
    await keyboard.press("Control+e");
    await editor.shows("region = state");
    await keyboard.type("# 1");
    await keyboard.press("Enter");
    await editor.save();
    assert.equal(editor.read(path), `# 1\n${withLine("region = state")}`.replaceAll("\n", "\r\n"));
  }),
);

test(
  "the keyboard alone maps, edits and removes",
  withEditor(shop, async (editor) => {
    const page = await editor.browse();
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    const focused = (label) => eventually(() => page.evaluate(() => document.activeElement.ariaLabel), label);
    await editor.row("input", "/order").waitFor();
    await press("F6", "F6", "/");
    await focused("Search input");
    await page.keyboard.type("cust");
    await press("Enter", "Enter");
    await focused("output");
    await press("ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", "Space");
    await eventually(() => editor.preview(), /"Mill"/);
    await press("Enter");
    await focused("Value");
    await press("Control+a");
    await page.keyboard.type("UpperCase(customer)");
    await press("Enter");
    await eventually(() => editor.preview(), /"MILL"/);
    await focused("output");
    await press("Delete");
    await eventually(result(editor), [{ id: "A1" }, { id: "A2" }]);
  }),
);

test(
  "trees search, fold and filter, and a selection lights its links",
  withEditor(shop, async (editor) => {
    const page = await editor.browse();
    await editor.row("output", "/docket/id").click();
    await eventually(() => page.locator("#input .row.lit").getAttribute("data-key"), "/order/@id");
    await page.locator("#output").getByText("Mapped", { exact: true }).click();
    await eventually(() => keysOf(page, "output"), ["", "/docket", "/docket/id"]);
    await page.locator("#output").getByText("Unmapped").click();
    await eventually(
      () => keysOf(page, "output"),
      ["", "/docket", "/docket/customer", "/docket/region", "/docket/units"],
    );
    await editor.row("input", "/order").locator(".twist").click();
    await eventually(() => keysOf(page, "input"), ["", "/order"]);
    await editor.field("Search input").fill("qty");
    await eventually(() => keysOf(page, "input"), ["", "/order", "/order/line", "/order/line/qty"]);
  }),
);

test(
  "a link that a renamed element broke stays until it is mended",
  withEditor(shop, async (editor) => {
    const page = await editor.browse();
    await page.getByTitle("structures/orders.structure").first().click();
    await editor.row("elements", "/order/@id").click();
    await eventually(() => editor.field("Name").inputValue(), "@id");
    await editor.enter(editor.field("Name"), "@number");
    await editor.row("elements", "/order/@number").waitFor();
    await page.getByTitle(path).first().click();
    await editor.row("input", "/order/@id").getByText("missing").waitFor();
    await eventually(() => page.locator(".link.broken").count(), 1);
    await editor.map("/order/@number", "/docket/id");
    await eventually(() => page.locator(".link.broken, .row.missing").count(), 0);
  }),
);

test(
  "rejects show at their element, and a run offers all its files",
  withEditor(
    {
      ...shop,
      [path]: withLine('units = IfThenElse(@id == "A2", customer, "4")'),
    },
    async (editor) => {
      const page = await editor.browse();
      await editor.row("output", "/docket/units").locator(".mark.bad").waitFor();
      await editor.shows("1 rejected");
      await editor.button("Table").click();
      await eventually(() => page.locator("tbody td").allInnerTexts(), ["A1", "", "", "4"]);
      await editor.button("Run").click();
      const fetched = async (name) => {
        const download = page.waitForEvent("download");
        await page.getByRole("link", { name }).click();
        return JSON.parse(readFileSync(await (await download).path(), "utf8"));
      };
      assert.deepEqual(await fetched("dockets.json"), [{ id: "A1", units: 4 }]);
      assert.equal((await fetched("rejects.jsonl")).value, "Forge");
    },
  ),
);

test(
  "a large sample previews from its first records, and runs whole",
  withEditor(
    {
      ...shop,
      "samples/orders.xml": `<orders>${'<order id="B"><customer>Yard</customer><state>WA</state></order>\n'.repeat(20_000)}</orders>`,
    },
    async (editor) => {
      await editor.browse();
      await editor.shows(/From the first [\d,]+ records only/);
      await editor.button("Run").click();
      await editor.shows("20,000 records read");
    },
  ),
);

for (const [name, text] of Object.entries({
  "note.xsd":
    '<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="note"><complexType><sequence><element name="sent" type="date"/></sequence></complexType></element></schema>',
  "note.schema.json": '{"type": "object", "properties": {"sent": {"type": "string", "format": "date"}}}',
})) {
  test(
    `dropping ${name} imports it`,
    withEditor({}, async (editor) => {
      const page = await editor.browse();
      const dataTransfer = await page.evaluateHandle(
        (file) => {
          const transfer = new DataTransfer();
          transfer.items.add(new File([file.text], file.name));
          return transfer;
        },
        { name, text },
      );
      await page.locator(".dropzone").dispatchEvent("drop", { dataTransfer });
      await eventually(() => editor.row("elements", "/sent").innerText(), /date/);
    }),
  );
}
