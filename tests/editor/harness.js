// Starts `graft edit` on a folder of its own, and works its page as a user does.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const graft = process.env.GRAFT ?? fileURLToPath(new URL("../../build/graft", import.meta.url));
const patience = 20_000;

/** Waits until `read` gives what is expected: an equal value, or text that matches. */
export async function eventually(read, expected) {
  for (const start = Date.now(); ; await sleep(25)) {
    try {
      const actual = await read();
      return expected instanceof RegExp ? assert.match(actual, expected) : assert.deepEqual(actual, expected);
    } catch (error) {
      if (Date.now() - start > patience) throw error;
    }
  }
}

/** The edited folder is `work` in a temporary one, so that "../x" is outside it and still the test's own. */
export class Editor {
  top = mkdtempSync(join(tmpdir(), "graft-editor-"));
  folder = join(this.top, "work");
  pageErrors = [];
  requests = [];

  constructor(files = {}) {
    mkdirSync(this.folder);
    for (const [path, text] of Object.entries(files)) this.write(path, text);
  }

  write(path, text) {
    mkdirSync(dirname(join(this.folder, path)), { recursive: true });
    writeFileSync(join(this.folder, path), text);
  }

  read(path) {
    return readFileSync(join(this.folder, path), "utf8");
  }

  graft(...words) {
    return execFileSync(graft, words, { cwd: this.folder, encoding: "utf8", stdio: "pipe" });
  }

  async serve() {
    this.server = spawn(graft, ["edit", this.folder, "--no-open"], { stdio: ["ignore", "pipe", "pipe"] });
    let said = "";
    this.server.stderr.on("data", (text) => (said += text));
    const ended = once(this.server, "close").then(() => []);
    [this.address] = await Promise.race([once(createInterface(this.server.stdout), "line"), ended]);
    assert.ok(this.address, `the editor did not start: ${said}`);
  }

  async browse(options = {}) {
    if (!this.server) await this.serve();
    this.browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
    this.page = await this.browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
    this.page.setDefaultTimeout(patience);
    this.page.on("pageerror", (error) => this.pageErrors.push(error.stack));
    this.page.on("request", (request) => this.requests.push(request.url()));
    await this.page.goto(this.address);
    return this.page;
  }

  async close() {
    await this.browser?.close();
    this.server?.kill();
    rmSync(this.top, { recursive: true });
  }

  /** `tree` is "input", "output" or "elements". */
  row(tree, key) {
    return this.page.locator(`#${tree} [data-key=${JSON.stringify(key)}]`);
  }

  slot(path) {
    return this.page.locator(`.slot[data-node="${path}"]`);
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: typeof name === "string" });
  }

  field(label) {
    return this.page.getByLabel(label, { exact: true });
  }

  async drag(from, to) {
    await from.hover();
    await this.page.mouse.down();
    await to.hover();
    await this.page.mouse.up();
  }

  map(source, target) {
    return this.drag(this.row("input", source), this.row("output", target));
  }

  /** Types over what a field holds. */
  async enter(field, text) {
    await field.click();
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.type(text);
    await this.page.keyboard.press("Enter");
  }

  async save() {
    await this.page.locator(".unsaved").first().waitFor();
    await this.page.keyboard.press("Control+s");
    await eventually(() => this.page.locator(".unsaved").count(), 0);
  }

  preview() {
    return this.field("Result").innerText();
  }

  shows(text) {
    return this.page.getByText(text).first().waitFor();
  }
}

/** A test's body, with an editor on these files that is closed afterwards. An error in the page fails it. */
export function withEditor(files, body) {
  return async () => {
    const editor = new Editor(files);
    try {
      await body(editor);
      assert.deepEqual(editor.pageErrors, []);
    } catch (error) {
      if (process.env.FAILURE_SCREENSHOT) await editor.page?.screenshot({ path: process.env.FAILURE_SCREENSHOT });
      throw error;
    } finally {
      await editor.close();
    }
  };
}
