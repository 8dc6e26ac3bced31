// Drives the page of `wavegraph graph`. tests/reports/graph.rs writes the pages and runs this beside them.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { launch } from "./browser.js";

const browser = await launch();
after(browser.close);

// Any error, dialog or request fails the test.
function onPage(name, title, body, options) {
  test(title, async () => {
    const page = await browser.open(options);
    const url = pathToFileURL(`${name}.html`).href;
    const troubles = [];
    page.on("pageerror", (error) => troubles.push(error.stack));
    page.on("console", (message) => troubles.push(message.text()));
    page.on("dialog", (dialog) => troubles.push(dialog.message()) && dialog.dismiss());
    page.on("request", (request) => request.url() === url || troubles.push(request.url()));
    await page.goto(url);
    assert.deepEqual(troubles, []);
    await body(page);
    assert.deepEqual(troubles, []);
    await page.close();
  });
}

const pane = (page) => page.locator(".pane:visible").first();
const card = (scope, name) => scope.locator(".phase:visible").filter({ has: (scope.page?.() ?? scope).getByText(name, { exact: true }) });
const names = async (page, selector = "") => (await pane(page).locator(`.phase${selector}:visible .name`).allTextContents()).sort();
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const heading = (page) => page.locator("aside h2").textContent();
const style = (locator, property) => locator.first().evaluate((element, name) => getComputedStyle(element)[name], property);

onPage("cycle", "a cycle stands out, and unenforced order looks different", async (page) => {
  assert.equal(await pane(page).getAttribute("aria-label"), "Today");
  const [loose, created] = [pane(page).locator(".edge.cycle.unenforced"), pane(page).locator(".edge.creates:not(.cycle)")];
  assert.notEqual(await style(loose, "strokeDasharray"), await style(created, "strokeDasharray"));
  assert.notEqual(await style(loose, "color"), await style(created, "color"));
  assert.deepEqual(await names(page, ".blocked"), ["web"]);
  await press(page, "Planned");
  assert.ok((await names(page, ".critical")).includes("operator"));
});

onPage("cycle", "a click shows findings, needs, provisions and impact", async (page) => {
  await card(page, "web").click();
  assert.match(await page.locator("aside").innerText(), /crd-order[^]*Needs[^]*example.com\/Widget[^]*web\/widget.yaml:\d/i);
  assert.ok((await names(page, ".dim")).includes("docs"));
  await page.locator("aside").getByRole("button", { name: "operator" }).first().click();
  assert.equal(await heading(page), "operator");
  assert.match(await page.locator("aside").innerText(), /Provides[^]*operator\/crd.yaml:\d[^]*Impact[^]*web/i);
});

onPage("cycle", "today's order is shown beside the fixed one", async (page) => {
  await press(page, "Compare");
  const isBefore = async (label) => {
    const [web, operator] = await Promise.all(["web", "operator"].map((name) => card(page.getByLabel(label, { exact: true }), name).boundingBox()));
    return web.x < operator.x;
  };
  assert.deepEqual([await isBefore("Today"), await isBefore("Fixed")], [true, false]);
});

onPage("cycle", "search finds names and resources, and undoes what hides them", async (page) => {
  await page.keyboard.press("/");
  await page.keyboard.type("widget");
  assert.deepEqual(await names(page, ".match"), ["operator", "web"]);
  await press(page, "Collapse");
  await page.getByRole("searchbox").fill("docs");
  await page.keyboard.press("Enter");
  assert.deepEqual(await names(page, ".selected"), ["docs"]);
});

onPage("cycle", "filters hide phases and edges", async (page) => {
  await page.getByText("Filters").click();
  await page.getByLabel("Needed, not enforced").uncheck();
  assert.equal(await pane(page).locator(".edge.unenforced").count(), 0);
  await page.getByLabel("no finding").uncheck();
  assert.ok((await names(page)).includes("web") && !(await names(page)).includes("docs"));
  await page.getByRole("checkbox", { name: "Application" }).uncheck();
  assert.ok(!(await names(page)).includes("web"));
});

onPage("cycle", "a collapsed phase stands for its children, with their worst verdict", async (page) => {
  const all = await names(page);
  await card(page, "apps").locator(".toggle").click();
  assert.deepEqual(await names(page), all.filter((name) => !["docs", "operator", "web"].includes(name)));
  assert.match(await card(page, "apps").locator(".toggle.blocked").textContent(), /\+3/);
  await card(page, "apps").locator(".toggle").click();
  assert.deepEqual(await names(page), all);
});

onPage("clusters", "the switch shows one cluster and what leads into it", async (page) => {
  const edge = await page.getByRole("option", { name: /edge/ }).textContent();
  await page.getByLabel("Cluster", { exact: true }).selectOption(edge);
  assert.deepEqual(await names(page), ["apps", "docs"]);
});

onPage("cycle", "the keyboard alone reaches, selects and collapses phases", async (page) => {
  const focused = () => page.evaluate(() => document.activeElement.querySelector(":scope > .name")?.textContent);
  const pressUntil = async (key, isThere) => {
    for (let presses = 0; !isThere(await focused()); presses++) {
      assert.ok(presses < 20, `${key} never arrives`);
      await page.keyboard.press(key);
    }
  };
  await pressUntil("Tab", Boolean);
  await pressUntil("ArrowRight", (name) => name === "web");
  await page.keyboard.press("Enter");
  assert.equal(await heading(page), "web");
  await page.keyboard.press("Escape");
  assert.match(await heading(page), /phases/);
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("Space");
  assert.equal(await card(page, "web").count(), 0);
});

onPage("cycle", "dragging pans without selecting, and the wheel zooms around the pointer", async (page) => {
  const box = () => card(page, "web").locator(".card").boundingBox();
  const start = await box();
  await page.mouse.move(start.x + 10, start.y + 10);
  await page.mouse.down();
  await page.mouse.move(start.x + 60, start.y + 90, { steps: 3 });
  await page.mouse.up();
  assert.ok(Math.abs((await box()).y - start.y - 80) < 2);
  assert.match(await heading(page), /phases/);
  await page.mouse.wheel(0, -300);
  await page.waitForFunction((width) => document.querySelector(".pane:not([hidden]) .card").getBoundingClientRect().width > width, start.width * 1.5);
  assert.ok(Math.abs((await box()).x - start.x - 50) < 15);
  await press(page, "Fit");
  assert.ok(Math.abs((await box()).y - start.y) < 2);
});

onPage("cycle", "the theme follows the system, and can be switched", async (page) => {
  assert.equal(await style(page.locator("body"), "backgroundColor"), "rgb(15, 19, 25)");
  await press(page, "Switch between light and dark");
  assert.equal(await style(page.locator("body"), "backgroundColor"), "rgb(255, 255, 255)");
}, { colorScheme: "dark" });

onPage("awkward", "names stay text", async (page) => {
  const phases = await page.evaluate(() => JSON.parse(document.getElementById("data").textContent)[0].phases);
  assert.equal(phases.length, 9);
  for (const [index, phase] of phases.entries()) {
    await pane(page).locator(`[data-index="${index}"]`).dispatchEvent("click");
    assert.equal(await heading(page), phase.name);
    assert.equal(await page.locator("img, a").count(), 0);
  }
});

onPage("large", "500 phases open at a legible size, and moving them redraws nothing", async (page) => {
  assert.equal((await names(page)).length, 500);
  assert.ok((await card(page, "service-0").boundingBox()).height >= 20);
  await page.evaluate(() => {
    window.changes = 0;
    const observer = new MutationObserver((records) => (window.changes += records.length));
    for (const layer of document.querySelectorAll(".pane svg > g")) observer.observe(layer, { subtree: true, childList: true, attributes: true });
  });
  for (const key of ["Shift+ArrowRight", "+", "-", "0"]) await page.keyboard.press(key);
  assert.equal(await page.evaluate(() => window.changes), 0);
});

for (const name of ["cycle", "large"]) {
  onPage(name, `the script lays out ${name} as wavegraph does`, async (page) => {
    const geometry = (pane) => [...pane.querySelectorAll(".edges path, .phase, .column rect")].map((shape) =>
      ["d", "transform", "x", "width", "height"].map((attribute) => shape.getAttribute(attribute)).join());
    const label = await pane(page).getAttribute("aria-label");
    const still = await browser.open({ javaScriptEnabled: false });
    await still.goto(page.url());
    assert.deepEqual(await pane(page).evaluate(geometry), await still.locator(`[aria-label=${label}]`).evaluate(geometry));
  });
}
