// What the tests of the page share. tests/reports/page writes the pages and runs the tests beside them.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { launch } from "../browser.js";

export const browser = await launch();
after(browser.close);

export const PHONE = { viewport: { width: 360, height: 740 } };
export const LAPTOP = { viewport: { width: 1024, height: 640 } };

// `address` is a page's name, and perhaps a `#` with more. Any error, dialog or request fails the test.
export function onPage(address, title, body, options) {
  test(title, async () => {
    const [name, hash] = address.split("#");
    const page = await browser.open(options);
    const url = pathToFileURL(`${name}.html`).href;
    const troubles = [];
    page.on("pageerror", (error) => troubles.push(error.stack));
    page.on("console", (message) => troubles.push(message.text()));
    page.on("dialog", (dialog) => troubles.push(dialog.message()) && dialog.dismiss());
    page.on("request", (request) => request.url().startsWith(url) || troubles.push(request.url()));
    await page.goto(hash ? `${url}#${hash}` : url);
    assert.deepEqual(troubles, []);
    await body(page);
    assert.deepEqual(troubles, []);
    await page.close();
  });
}

export const pane = (page, label) =>
  label ? page.locator(`.pane[aria-label=${label}]`) : page.locator(".pane").first();
export const panel = (page) => page.locator("aside");
export const heading = (page) => page.locator("aside h2").textContent();
export const press = (scope, name) => scope.getByRole("button", { name, exact: true }).first().click();
export const choose = (page, environment) => page.getByLabel("Environment", { exact: true }).selectOption(environment);

// `end` is the end of the card's id, such as `/web`.
export const card = (scope, end) => scope.locator(`.phase[data-id$="${end}"]`).first();

export const ids = (locator) => locator.evaluateAll((elements) => elements.map((it) => it.dataset.id).sort());

export async function search(page, words) {
  await page.getByRole("combobox", { name: "Search" }).fill(words);
}

// Selects the first phase that a search finds.
export async function find(page, words) {
  await search(page, words);
  await page.keyboard.press("Enter");
}

// Whether all of an element lies in the window, and in its pane if it has one.
export function isInView(locator) {
  return locator.evaluate((element) => {
    const box = element.getBoundingClientRect();
    const window = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
    const frames = [window, element.closest(".stage")?.getBoundingClientRect() ?? window];
    const holds = (it) => box.left >= it.left && box.top >= it.top && box.right <= it.right && box.bottom <= it.bottom;
    return box.width > 0 && frames.every(holds);
  });
}

export async function drag(page, locator, right, down) {
  const { x, y, width, height } = await locator.boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + right, y + height / 2 + down, { steps: 3 });
  await page.mouse.up();
}

export function assertNear(actual, expected, tolerance = 2) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not near ${expected}`);
}
