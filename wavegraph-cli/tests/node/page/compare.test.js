// Today's order above the fixed one.

import assert from "node:assert/strict";

import { assertNear, card, choose, drag, heading, isInView, onPage, pane, panel, press } from "./harness.js";

const panes = (page) => [pane(page, "Today"), pane(page, "Fixed")];

onPage("platform", "what changes is marked and listed", async (page) => {
  await press(page, "See what the fix would change");
  const [today, fixed] = panes(page);
  const left = async (scope, name) => (await card(scope, name).boundingBox()).x;
  assert.ok((await left(today, "/web")) < (await left(today, "/operator")));
  assert.ok((await left(fixed, "/web")) > (await left(fixed, "/operator")));
  assert.equal(await fixed.locator(".mark").filter({ hasText: "new wave" }).count(), 1);
  assert.equal(await card(today, "/docs").locator(".mark").textContent(), "to round 3");
  assert.equal(await card(fixed, "/docs").locator(".mark").textContent(), "from round 4");
  assert.equal(await card(fixed, "/apps").locator(".mark").count(), 0);
  assert.equal(await fixed.locator(".edges .changed").count(), 1);
  assert.ok(await isInView(fixed.locator(".phase.changed").first()));
  const text = await panel(page).innerText();
  assert.match(text, /Mended \(1\)\s+blocked\s*web[^]*Another sync wave \(1\)[^]*web now waits for operator/i);
  assert.match(text, /web from round 2 to 3/);
  assert.match(text, /Edits[^]*apps\/\w+.yaml:\d/i);
});

onPage("platform#view=compare", "both panes move together", async (page) => {
  const places = async () => {
    const boxes = await Promise.all(panes(page).map((scope) => card(scope, "/apps").locator(".card").boundingBox()));
    const stages = await Promise.all(panes(page).map((scope) => scope.locator(".stage").boundingBox()));
    return boxes.map((box, index) => ({ ...box, y: box.y - stages[index].y }));
  };
  const [start] = await places();
  await drag(page, pane(page, "Fixed").locator(".stage"), -70, -30);
  for (const place of await places()) {
    assertNear(place.x, start.x - 70);
    assertNear(place.y, start.y - 30);
  }
  await page.mouse.wheel(0, 300);
  await page.waitForFunction(
    (width) => document.querySelector(".card").getBoundingClientRect().width < width,
    start.width - 9,
  );
  const [above, below] = await places();
  for (const measure of ["x", "y", "width"]) assertNear(above[measure], below[measure]);
});

onPage("platform#view=compare", "the panel says which order it describes", async (page) => {
  await card(pane(page, "Fixed"), "/web").click();
  assert.match(await panel(page).innerText(), /In the fixed order it starts in round 3/);
  assert.equal(await page.locator(".loop").count(), 0);
  await press(page, "Today: round 2");
  assert.match(await panel(page).innerText(), /In today's order it starts in round 2/);
  assert.equal(await page.locator(".loop").count(), 1);
  await press(page, "Close");
  assert.equal(await heading(page), "What the fix changes");
});

onPage("platform#view=compare&env=edge", "where there is no fixed order, it says why", async (page) => {
  const notice = () => page.locator(".notice").innerText();
  assert.match(await notice(), /no fixed order\s+Nothing here is blocked/);
  assert.equal(await page.locator(".pane").count(), 1);
  await choose(page, "production");
  assert.match(await notice(), /no safe change of order[^]*ledger waits for[^]*billing[^]*remove one wait/);
  await press(page, "Fixed");
  assert.match(await notice(), /no fixed order/);
  await press(page, "See the order that the needs call for");
  assert.equal(await pane(page).getAttribute("aria-label"), "Planned");
});
