// Links, reload and Back.

import assert from "node:assert/strict";

import {
  PHONE,
  assertNear,
  browser,
  card,
  choose,
  drag,
  find,
  heading,
  ids,
  isInView,
  onPage,
  pane,
  panel,
  press,
} from "./harness.js";

async function look(page) {
  return {
    verdict: await page.locator("#verdict").innerText(),
    view: await page.locator("#views [aria-pressed=true]").innerText(),
    cards: await ids(page.locator(".phase")),
    selected: await ids(page.locator(".selected")),
    panel: await panel(page).innerText(),
    count: await page.locator("#count").textContent(),
  };
}

async function wander(page) {
  await choose(page, "production");
  await press(page, "Planned");
  await page.getByText("Filters", { exact: true }).click();
  await page.getByRole("checkbox", { name: "held up" }).uncheck();
  await find(page, "service-20");
  await page.locator(".selected .toggle").click();
}

onPage("platform", "a reload and a link give the same view", async (page) => {
  await wander(page);
  const before = page.url();
  await drag(page, page.locator(".selected"), -40, 25);
  await page.waitForURL((url) => url.href !== before);
  const [seen, place] = [await look(page), await page.locator(".selected").boundingBox()];
  await page.reload();
  assert.deepEqual(await look(page), seen);
  assertNear((await page.locator(".selected").boundingBox()).x, place.x);
  assertNear((await page.locator(".selected").boundingBox()).y, place.y);

  const phone = await browser.open(PHONE);
  await phone.goto(page.url());
  assert.deepEqual(await look(phone), seen);
  assert.ok(await isInView(phone.locator(".selected")));
});

onPage("platform", "Back and Forward retrace each step", async (page) => {
  const steps = [
    () => card(page, "/web").click(),
    () => press(panel(page), "operator"),
    () => press(page, "Compare"),
    () => press(page, "Fixed: round 2"),
    () => choose(page, "staging"),
    () => find(page, "service-26"),
  ];
  const seen = [];
  for (const step of steps) {
    seen.push({ ...(await look(page)), left: (await pane(page).locator(".picture").boundingBox()).x });
    await step();
  }
  for (const { left, ...earlier } of seen.toReversed()) {
    await page.goBack();
    assert.deepEqual(await look(page), earlier);
    assertNear((await pane(page).locator(".picture").boundingBox()).x, left);
  }
  await page.goForward();
  assert.equal(await heading(page), "web");
});

onPage(
  "platform#env=gone&view=constructor&phase=gone&fold=x&at=1,b&hide=x",
  "a stale link still opens",
  async (page) => {
    assert.match(await page.locator("#verdict").innerText(), /^hub /);
    assert.ok(await isInView(card(page, "/apps")));
  },
);

onPage("platform", "it works in a frame that has no address", async (page) => {
  const host = await browser.open();
  await host.setContent("<iframe sandbox='allow-scripts' width='1200' height='700'></iframe>");
  await host
    .locator("iframe")
    .evaluate((frame, content) => (frame.srcdoc = content), await (await page.reload()).text());
  const frame = host.frameLocator("iframe");
  await card(frame, "/web").click();
  assert.equal(await heading(frame), "web");
});
