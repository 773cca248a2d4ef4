import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { request } from "node:http";
import { endianness } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, withEditor } from "./harness.js";
import { heading, shop } from "./shop.js";

const path = "maps/dockets.map";

function post(address, body, headers = {}) {
  return new Promise((resolve, reject) => {
    const sent = request(address, { method: "POST", headers }, async (response) => {
      let text = "";
      for await (const part of response) text += part;
      resolve({ status: response.statusCode, text });
    });
    sent.on("error", reject).end(JSON.stringify(body));
  });
}

const call = (editor, name, body) => post(`${editor.address}api/${name}`, { drafts: {}, open: [], ...body });

test(
  "it listens on loopback only",
  withEditor({}, async (editor) => {
    await editor.serve();
    const port = Number(new URL(editor.address).port).toString(16).toUpperCase().padStart(4, "0");
    const tables = ["/proc/net/tcp", "/proc/net/tcp6"].filter(existsSync).map((table) => readFileSync(table, "utf8"));
    const listening = [...tables.join("").matchAll(new RegExp(`(\\w+):${port} \\w+:0000 0A`, "g"))].map(
      (match) => match[1],
    );
    assert.deepEqual(listening, [endianness() === "LE" ? "0100007F" : "7F000001"]);
    assert.throws(() => editor.graft("edit", "--no-open", "--port", new URL(editor.address).port), /cannot listen/);
  }),
);

test(
  "a request needs the token, and this server's Host and Origin",
  withEditor(shop, async (editor) => {
    await editor.serve();
    const { origin, port } = new URL(editor.address);
    const list = `${editor.address}api/list`;
    const status = async (address, headers) => (await post(address, {}, headers)).status;
    assert.equal(await status(list, { Origin: origin }), 200);
    assert.equal(await status(`${origin}/api/list`), 403);
    assert.equal(await status(`${origin}/${"0".repeat(32)}/api/list`), 403);
    assert.equal(await status(list, { Host: `other.test:${port}` }), 403);
    assert.equal(await status(list, { Origin: "http://other.test" }), 403);
    assert.equal(await status(list, { Origin: "null" }), 403);
  }),
);

const outside = {
  "../private/codes.structure": "format csv\nrows list { row 0..* { hidden string } }\n",
  "../private/codes.csv": "code,label\nOR,hidden\n",
  "../private/common.map": 'function Leak() = "hidden"\n',
  "../private/part.xsd":
    '<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="hidden" type="string"/></schema>',
  "../private/words.dtd": '<!ENTITY word "hidden">',
};

test(
  "nothing outside the folder is read or written",
  withEditor({ ...shop, ...outside }, async (editor) => {
    const secrets = join(editor.top, "private");
    symlinkSync(secrets, join(editor.folder, "linked"));
    symlinkSync(join(secrets, "codes.structure"), join(editor.folder, "codes.structure"));
    symlinkSync(join(secrets, "codes.csv"), join(editor.folder, "samples/linked.csv"));
    symlinkSync(join(secrets, "new.map"), join(editor.folder, "dangling.map"));
    editor.write(
      "main.xsd",
      '<schema xmlns="http://www.w3.org/2001/XMLSchema"><include schemaLocation="../private/part.xsd"/></schema>',
    );
    editor.write("entity.xml", '<!DOCTYPE orders SYSTEM "words.dtd"><orders><order id="&word;"/></orders>');
    await editor.serve();
    const refused = async (reply) => {
      const { text } = await reply;
      assert.match(text, /leads outside the folder/);
      assert.doesNotMatch(text, /hidden/);
    };
    const preview = (drafts, sample = "samples/orders.xml") =>
      call(editor, "preview", { path, drafts, trial: { files: { "": sample }, parameters: {} }, asTables: false });

    assert.doesNotMatch((await call(editor, "list", {})).text, /codes|linked|dangling/);
    for (const file of [
      "../private/codes.structure",
      join(secrets, "codes.structure"),
      "linked/codes.structure",
      "codes.structure",
    ]) {
      await refused(call(editor, "read", { path: file }));
      await refused(
        call(editor, "describe", {
          path,
          drafts: { [path]: `input ${JSON.stringify(file.startsWith("/") ? file : `../${file}`)}\noutput dockets\n` },
        }),
      );
    }
    for (const file of ["../private/new.map", "linked/new.map", "dangling.map"]) {
      await refused(call(editor, "save", { path: file, text: "", expected: null }));
    }
    await refused(post(`${editor.address}upload?path=linked/new.csv`, "a,b"));
    await refused(call(editor, "import", { path: "samples/linked.csv", root: "" }));
    await refused(call(editor, "import", { path: "main.xsd", root: "" }));
    await refused(call(editor, "describe", { path, drafts: { [path]: `${heading}use "../../private/common.map"\n` } }));
    await refused(preview({}, "../private/codes.csv"));
    for (const file of ["../../private/codes.csv", "../samples/linked.csv", "../samples/link*.csv", "../linked"]) {
      await refused(preview({ [path]: `${heading}lookup $s states = "${file}"\ndocket for $s/row { id = label }\n` }));
    }
    const orders = "structures/orders.structure";
    await refused(
      preview({ [orders]: shop[orders].replace("xml", 'xml(dtd = "../../private/words.dtd")') }, "entity.xml"),
    );
    assert.equal(readdirSync(secrets).length, Object.keys(outside).length);
  }),
);

const markup = "<img src=x onerror=document.title=1>";

test(
  "names and data stay text, and the page loads nothing from elsewhere",
  withEditor(
    {
      [`${markup}.structure`]: `format json\nroot { \`${markup}\` string }\n`,
      "sample.json": JSON.stringify({ [markup]: markup }),
      "copy.map": `input \`${markup}\`\noutput \`${markup}\`\n*\n`,
    },
    async (editor) => {
      const page = await editor.browse();
      await eventually(() => page.locator("#input .sample").last().innerText(), markup);
      await page.locator("#output .row").last().click();
      await editor.button("Table").click();
      await eventually(() => page.locator("tbody td").innerText(), markup);
      assert.equal(await page.locator('img[src="x"]').count(), 0);
      assert.deepEqual(
        editor.requests.filter((address) => !address.startsWith(editor.address) && !/^(data|blob):/.test(address)),
        [],
      );
    },
  ),
);

test(
  "saving replaces a file whole, and never one that changed meanwhile unasked",
  withEditor(shop, async (editor) => {
    const page = await editor.browse();
    await editor.map("/order/state", "/docket/region");
    await eventually(() => editor.preview(), /ZZ/);
    const theirs = `${shop[path]}# edited elsewhere\n`;
    editor.write(path, theirs);
    const before = statSync(join(editor.folder, path)).ino;
    await page.keyboard.press("Control+s");
    await editor.shows("has changed on disk");
    await page.keyboard.press("Enter");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    assert.equal(editor.read(path), theirs);
    await page.keyboard.press("Control+s");
    await editor.button(/Overwrite/).click();
    await eventually(() => editor.read(path), /region = state/);
    assert.notEqual(statSync(join(editor.folder, path)).ino, before);
    assert.deepEqual(readdirSync(join(editor.folder, "maps")), ["dockets.map"]);
  }),
);

test(
  "a file with no unsaved changes follows the disk",
  withEditor(shop, async (editor) => {
    await editor.browse();
    await eventually(() => editor.preview(), /A1/);
    editor.write(path, shop[path].replace("@id", "customer"));
    await eventually(() => editor.preview(), /Forge/);
  }),
);

test(
  "a runaway preview is stopped, and the editor goes on",
  withEditor(
    {
      ...shop,
      [path]: shop[path].replace("@id", "Sum(Sum(. for Range(1, 90000000)) for Range(1, 90000000))"),
    },
    async (editor) => {
      await editor.browse();
      await editor.shows("the preview was stopped");
      await editor.map("/order/customer", "/docket/id");
      await eventually(() => editor.preview(), /Mill/);
    },
  ),
);
