// Usage: node validate.js [--texts] FILE...
//
// Gives each file to the real consumer of its format, and exits 1 if any is refused. NAME.json is held
// to docs/schemas/NAME.schema.json. With --texts, prints the pieces of text that a reader would see.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, extname } from "node:path";

import Ajv from "ajv/dist/2020.js";
import { marked } from "marked";

import { launch } from "./browser.js";

const require = createRequire(import.meta.url);
// The SARIF schema is of draft 4, which only the older validator of its own package reads.
const sarifPackage = createRequire(require.resolve("@microsoft/jest-sarif"));
// Any other element in a summary or table came from a name.
const OUR_TAGS = "h3, p, strong, ul, li, code, details, summary, table, thead, tbody, tr, th, td, br, small";

let browser;

async function inBrowser(script, argument, library) {
  browser ??= await launch();
  const page = await browser.open();
  if (library) await page.addScriptTag({ path: require.resolve(library) });
  return page.evaluate(script, argument).finally(() => page.close());
}

function conform(validator, schema, text) {
  const data = JSON.parse(text);
  if (!validator.validate(schema, data)) throw new Error(validator.errorsText());
  return data;
}

const fragment = (html) => inBrowser(([html, allowed]) => {
  const { body } = new DOMParser().parseFromString(html, "text/html");
  const stray = body.querySelector(`:not(${allowed})`);
  if (stray) throw new Error(`unexpected ${stray.outerHTML}`);
  return [body.textContent];
}, [html, OUR_TAGS]);

const consumers = {
  ".html": fragment,
  ".md": (text) => fragment(marked.parse(text)),

  ".json": (text, file) => {
    const schema = require(`../../../docs/schemas/${basename(file, ".json")}.schema.json`);
    conform(new Ajv({ validateFormats: false, allowUnionTypes: true }), schema, text);
    return [];
  },

  ".sarif": (text) => {
    const validator = new (sarifPackage("ajv"))({ schemaId: "id", meta: false, validateSchema: false, format: "full" });
    const log = conform(validator, sarifPackage("./schemas/sarif-2.1.0-rtm.5.json"), text);
    const plain = (message) => (message.includes("\\](") ? message.replace(/\\([[\]\\])/g, "$1") : message);
    return log.runs[0].results.map((result) => plain(result.message.text));
  },

  ".svg": (text) => inBrowser((text) => {
    const image = new DOMParser().parseFromString(text, "image/svg+xml");
    const error = image.querySelector("parsererror");
    if (error) throw new Error(error.textContent);
    return [...image.querySelectorAll("text, title")].map((element) => element.textContent);
  }, text),

  ".mmd": (text) => inBrowser(async (text) => {
    document.body.innerHTML = (await mermaid.render("chart", text)).svg;
    const labels = [...document.querySelectorAll(".nodeLabel")].map((label) => label.textContent);
    // Mermaid draws these failures instead of throwing them.
    const failure = labels.find((label) => /Maximum text size|Unsupported markdown/.test(label));
    if (failure) throw new Error(failure);
    return labels;
  }, text, "@mermaid-js/tiny/dist/mermaid.tiny.js"),
};

for (const file of process.argv.slice(2).filter((argument) => argument !== "--texts")) {
  try {
    const texts = await consumers[extname(file)](readFileSync(file, "utf8"), file);
    if (process.argv.includes("--texts")) console.log(JSON.stringify(texts));
  } catch (error) {
    console.error(`${file}: ${error.message}`);
    process.exitCode = 1;
  }
}
await browser?.close();
