// Search and filters.

import assert from "node:assert/strict";

import { LAPTOP, PHONE, choose, find, heading, ids, isInView, onPage, press, search } from "./harness.js";

const results = (page) => page.locator("#results").getByRole("option");
const openFilters = (page) => page.getByText("Filters", { exact: true }).click();

onPage("platform", "a search lists phases and resources, and keys choose among them", async (page) => {
  await page.keyboard.press("/");
  await page.keyboard.type("example.com/widget");
  const rows = await results(page).allInnerTexts();
  assert.match(rows[0], /Widget\s+provided by operator/);
  assert.match(rows.at(-1), /Widget\s+needed by web/);
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Enter");
  assert.equal(await heading(page), "web");
  assert.match(await page.locator(".sought").innerText(), /example.com\/Widget/);
  assert.ok(await isInView(page.locator(".sought")));

  await search(page, "team-3");
  assert.match(await results(page).first().innerText(), /^team-3\s/);
  await results(page).filter({ hasText: "team-35" }).first().click();
  assert.equal(await heading(page), "team-35");
  assert.ok(await isInView(page.locator(".selected")));
  await search(page, "no such thing");
  assert.equal(await page.locator("#matches").innerText(), "Nothing matches.");
});

onPage("platform", "what this environment lacks is found in the others", async (page) => {
  await search(page, "vendor");
  assert.match(await page.locator("#matches").innerText(), /none in hub/);
  await page.keyboard.press("Enter");
  assert.match(await page.locator("#verdict").innerText(), /^staging /);
  assert.equal(await heading(page), "vendor");
});

onPage(
  "platform#env=edge&hide=status:fine&flip=edge:Kustomization/flux-system/flux-system",
  "a result undoes what hides it",
  async (page) => {
    assert.match(await page.locator(".stage").innerText(), /hide every phase/);
    await find(page, "service-7");
    assert.ok(await isInView(page.locator(".selected")));
    assert.match(await page.locator(".selected").getAttribute("data-id"), /service-7$/);
  },
);

async function drawn(page) {
  const ends = (edges) => edges.map((edge) => edge.dataset.ends);
  return [...(await ids(page.locator(".phase"))), ...(await page.locator(".edges .edge").evaluateAll(ends))];
}

for (const environment of ["hub", "production"]) {
  onPage(
    `platform#env=${environment}`,
    `each filter of ${environment} only removes, and counts what is left`,
    async (page) => {
      const all = await drawn(page);
      await openFilters(page);
      const choices = await page.locator(".choice").all();
      assert.ok(choices.length >= 7);
      const total = Number((await page.locator(".caption").innerText()).match(/\d+/));
      for (const choice of choices) {
        const hidden = Number(await choice.locator(".quiet").textContent());
        await choice.getByRole("checkbox").uncheck();
        assert.deepEqual(
          (await drawn(page)).filter((it) => !all.includes(it)),
          [],
        );
        assert.match(await page.locator("#count").innerText(), new RegExp(`^${total - hidden} of ${total} phases`));
        await choice.getByRole("checkbox").check();
      }
      assert.deepEqual(await drawn(page), all);
    },
  );
}

onPage("platform", "one cluster can be kept, and a reset brings back the rest", async (page) => {
  const all = await drawn(page);
  await openFilters(page);
  await page.getByRole("button", { name: /^Only .*east/ }).click();
  assert.equal(await page.locator(".phase").count(), 12);
  await page.getByRole("checkbox", { name: "creates" }).uncheck();
  await press(page, "Reset filters");
  assert.deepEqual(await drawn(page), all);
  assert.equal(await page.locator("#count").textContent(), "");
});

const WINDOWS = [
  { width: 320, height: 568 },
  PHONE.viewport,
  { width: 780, height: 420 },
  LAPTOP.viewport,
  { width: 1920, height: 1080 },
];

onPage("platform", "the controls and their menus stay on screen at any width", async (page) => {
  await choose(page, "production");
  for (const size of WINDOWS) {
    await page.setViewportSize(size);
    await openFilters(page);
    await page.getByRole("checkbox", { name: "blocked" }).uncheck();
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
    for (const part of [
      "#filters .menu",
      "#filters summary",
      "#count",
      "#reset",
      "#environment",
      "#verdict",
      "#zoom",
    ]) {
      assert.ok(await isInView(page.locator(part)), `${part} at ${size.width}`);
    }
    await press(page, "Reset filters");
    await search(page, "service");
    assert.ok(await isInView(page.locator("#found")), `results at ${size.width}`);
    await page.keyboard.press("Escape");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), size.width);
  }
});
