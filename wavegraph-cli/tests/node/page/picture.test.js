// The cards and arrows: their size, folding, moving and focus.

import assert from "node:assert/strict";

import {
  LAPTOP,
  PHONE,
  assertNear,
  card,
  choose,
  drag,
  find,
  heading,
  ids,
  isInView,
  onPage,
  panel,
  press,
} from "./harness.js";

const style = (locator, property) =>
  locator.first().evaluate((element, name) => getComputedStyle(element)[name], property);
const focused = (page) => page.locator(":focus");

async function assertOpensOnTheStart(page) {
  assert.equal(await page.locator("#views [aria-pressed=true]").innerText(), "Today");
  const title = page.locator(".titles text").first();
  assert.equal(await title.textContent(), "round 1");
  for (const part of [page.locator("#verdict"), title, page.locator(".phase").first()]) assert.ok(await isInView(part));
  const sizeOnScreen = (name) => parseFloat(getComputedStyle(name).fontSize) * name.getScreenCTM().a;
  assert.ok((await page.locator(".name").first().evaluate(sizeOnScreen)) >= 11.5);
}

// Runs in the page.
function spillingTexts(texts) {
  const spills = (text) => {
    const [inner, outer] = [text, text.parentElement.querySelector("rect")].map((it) => it.getBoundingClientRect());
    return inner.left < outer.left || inner.right > outer.right;
  };
  return texts.filter(spills).map((text) => text.textContent);
}

for (const [name, options] of Object.entries({ desktop: {}, laptop: LAPTOP, phone: PHONE })) {
  onPage(
    "platform",
    `on a ${name} each environment opens on its start, with legible names that fit`,
    async (page) => {
      for (const environment of ["hub", "production", "staging", "edge"]) {
        await choose(page, environment);
        await assertOpensOnTheStart(page);
        assert.deepEqual(await page.locator(".phase text").evaluateAll(spillingTexts), []);
      }
      assert.match(await card(page, "gateway").locator(".name").textContent(), /^www.*….*way$/);
    },
    options,
  );
}

onPage("image", "names fit their cards in the standalone image too", async (page) => {
  assert.ok((await page.locator(".name").count()) > 50);
  assert.deepEqual(await page.locator(".phase text").evaluateAll(spillingTexts), []);
});

onPage("platform#env=staging", "a Kustomization and its one release are one card until it is opened", async (page) => {
  const both = ["staging:HelmRelease/flux-system/vendor", "staging:Kustomization/flux-system/vendor"];
  const cards = () => ids(page.locator(".phase[data-id$='/vendor']"));
  assert.deepEqual(await cards(), both.slice(1));
  assert.equal(await card(page, both[1]).locator(".badge").textContent(), "unread");
  await card(page, both[1]).locator(".name").click();
  assert.match(await page.locator(".pair").innerText(), /Its Kustomization: vendor/);
  await card(page, both[1]).locator(".toggle").click();
  assert.deepEqual(await cards(), both);
  assert.equal(await card(page, both[1]).locator(".badge").count(), 0);
  await card(page, both[1]).locator(".toggle").click();
  assert.equal(await page.locator(".phase").count(), 29);
  await page.getByLabel("Cards").selectOption("none");
  assert.equal(await page.locator(".phase").count(), 57);
});

onPage("platform", "a folded parent stands for its children, with their gravest status", async (page) => {
  await card(page, "/apps").locator(".toggle").click();
  assert.equal(await page.locator(".phase").count(), 1);
  assert.deepEqual(await page.locator(".phase .pill").allTextContents(), ["blocked", "+ 39"]);
});

onPage("platform", "a loop stands out, and unenforced order looks different", async (page) => {
  const [loose, created] = [page.locator(".edges .cycle.unenforced"), page.locator(".edges .creates:not(.cycle)")];
  assert.notEqual(await style(loose, "strokeDasharray"), await style(created, "strokeDasharray"));
  assert.notEqual(await style(loose, "color"), await style(created, "color"));
  await press(page, "Planned");
  assert.equal(await card(page, "/operator").and(page.locator(".critical")).count(), 1);
});

onPage(
  "platform#env=edge",
  "the focus stays in view, whatever the keys do",
  async (page) => {
    const strike = async (key) => {
      await page.keyboard.press(key);
      assert.ok(await isInView(focused(page)), `after ${key}`);
    };
    await drag(page, page.locator(".stage"), -300, -100);
    await page.locator("#zoom-in").focus();
    await strike("Tab");
    const visited = new Set();
    for (const key of ["Right", "Down", "Right", "Right", "Down", "Right", "Right", "Down", "Down", "Left", "Up"]) {
      await strike(`Arrow${key}`);
      visited.add(await focused(page).getAttribute("data-id"));
    }
    assert.ok(visited.size >= 8);
    const id = await focused(page).getAttribute("data-id");
    for (const key of ["Enter", "Space", "+", "+", "+", "-", "Space"]) await strike(key);
    assert.equal(await focused(page).getAttribute("data-id"), id);
    assert.equal(await page.locator(".selected").getAttribute("data-id"), id);
    await strike("Escape");
    assert.equal(await page.locator(".selected").count(), 0);
    await page.keyboard.press("Tab");
    assert.ok(await panel(page).evaluate((element) => element.contains(document.activeElement)));
  },
  LAPTOP,
);

onPage("platform", "the selection stays in view when the order, the filters or the window change", async (page) => {
  await find(page, "team-35");
  const changes = [
    () => press(page, "Planned"),
    () => press(page, "Compare"),
    () => press(page, "Today"),
    () => page.getByText("Filters", { exact: true }).click(),
    () => page.getByRole("checkbox", { name: "blocked" }).uncheck(),
    async () => {
      const before = page.url();
      await page.setViewportSize(PHONE.viewport);
      await page.waitForURL((url) => url.href !== before);
    },
  ];
  for (const change of changes) {
    await change();
    assert.ok(await isInView(page.locator(".selected").first()), String(change));
  }
});

onPage(
  "platform",
  "dragging pans without selecting, the wheel zooms around the pointer, and Fit shows all",
  async (page) => {
    const web = card(page, "/web").locator(".card");
    const start = await web.boundingBox();
    await drag(page, web, 50, 80);
    assertNear((await web.boundingBox()).y, start.y + 80);
    assert.equal(await page.locator(".selected").count(), 0);
    await page.mouse.wheel(0, -300);
    await page.waitForFunction(
      (width) => document.querySelector(".card").getBoundingClientRect().width > width,
      start.width * 1.5,
    );
    const zoomed = await web.boundingBox();
    assertNear(zoomed.x + zoomed.width / 2, start.x + start.width / 2 + 50);
    await press(page, "Fit");
    for (const each of await page.locator(".phase").all()) assert.ok(await isInView(each));
  },
);

onPage(
  "large",
  "500 phases open on their start, the small map leads to their end, and moving redraws nothing",
  async (page) => {
    assert.equal(await page.locator(".phase").count(), 500);
    await assertOpensOnTheStart(page);
    await page.evaluate(() => {
      window.changes = 0;
      const observer = new MutationObserver((records) => (window.changes += records.length));
      for (const layer of document.querySelectorAll(".picture > g"))
        observer.observe(layer, { subtree: true, childList: true, attributes: true });
    });
    const map = await page.locator(".minimap").boundingBox();
    await page.mouse.click(map.x + map.width - 2, map.y + 2);
    assert.ok(await isInView(page.locator(".titles text").last()));
    for (const key of ["Shift+ArrowRight", "+", "-", "0"]) await page.keyboard.press(key);
    assert.equal(await page.evaluate(() => window.changes), 0);
  },
);

onPage("around", "a page around one phase has only its environment and its neighbours", async (page) => {
  assert.match(await page.locator("#verdict").innerText(), /^production /);
  assert.ok(await page.locator("#environment").isHidden());
  assert.deepEqual((await page.locator(".name").allTextContents()).sort(), [
    "billing",
    "flux-system",
    "invoices",
    "ledger",
  ]);
});

onPage(
  "platform",
  "the theme follows the system, and can be switched",
  async (page) => {
    assert.equal(await style(page.locator("body"), "backgroundColor"), "rgb(15, 19, 25)");
    await press(page, "Switch between light and dark");
    assert.equal(await style(page.locator("body"), "backgroundColor"), "rgb(255, 255, 255)");
  },
  { colorScheme: "dark" },
);

onPage("awkward", "names stay text, in the panel and through the address", async (page) => {
  const cards = await page.locator(".phase").all();
  assert.equal(cards.length, 9);
  assert.deepEqual(await page.locator(".phase text").evaluateAll(spillingTexts), []);
  for (const each of cards) {
    await each.dispatchEvent("click");
    await page.reload();
    assert.ok((await each.getAttribute("data-id")).endsWith(await heading(page)));
    assert.equal(await page.locator("img, a").count(), 0);
  }
});
