// The page says what the commands say.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { card, choose, find, heading, onPage, panel, press } from "./harness.js";

const check = JSON.parse(readFileSync("check.json", "utf8"));
const printed = readFileSync("check.txt", "utf8");
const impacts = JSON.parse(readFileSync("impacts.json", "utf8"));

onPage("platform", "it opens on the gravest environment, with the verdicts and causes of check", async (page) => {
  assert.ok(check.phases.length >= 200);
  assert.ok(new Set(check.phases.map((phase) => phase.cluster)).size >= 6);
  assert.equal(await page.locator("#verdict").innerText(), "hub does not come up: 1 cause holds up 40 of 40 phases");
  for (const { name, phases } of check.environments) {
    await choose(page, name);
    const sentence = (await page.locator("#verdict").innerText()).slice(name.length + 1);
    assert.ok(printed.includes(sentence), `check does not say: ${sentence}`);
    const causes = check.causes.filter((cause) => cause.environments.includes(name));
    assert.deepEqual(
      await page.locator(".cause .summary").allInnerTexts(),
      causes.map((cause) => cause.summary),
    );
    for (const remedy of await page.locator(".cause p", { hasText: "To mend it" }).allInnerTexts()) {
      assert.ok(printed.replaceAll("`", "").includes(remedy.replace("To mend it:", "help:")), remedy);
    }
    assert.match(await page.locator(".caption").innerText(), new RegExp(`^Today\\s*${phases.length} phases`));
  }
});

onPage("platform", "each phase holds up what impact says", async (page) => {
  let most = 0;
  for (const [id, impact] of Object.entries(impacts)) {
    const shown = await page.evaluate(readImpact, id);
    const stuck = impact.stuck.map((wait) => wait.from).sort();
    assert.deepEqual(shown.ids, stuck, id);
    assert.equal(shown.title, stuck.length ? `Holds up (${stuck.length})` : "Holds up");
    for (const wait of impact.stuck.filter((it) => it.to === id)) assert.ok(shown.text.includes(wait.reason), id);
    most = Math.max(most, stuck.length);
  }
  assert.ok(most > 50);
});

// Runs in the page: follows a link to the phase, and reads the whole of its impact.
async function readImpact(id) {
  const arrived = new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
  location.hash = new URLSearchParams({ phase: id }).toString();
  await arrived;
  const section = document.querySelector(".impact");
  while (section.querySelector(".more")) section.querySelector(".more").click();
  return {
    title: section.querySelector("h3").textContent,
    text: section.textContent,
    ids: [...section.querySelectorAll("[data-id]")].map((link) => link.dataset.id).sort(),
  };
}

onPage("platform", "a blocked phase shows its loop, with the line of each wait", async (page) => {
  const blocked = check.findings.filter((finding) => finding.cycle.length);
  assert.equal(blocked.length, 2);
  for (const finding of blocked) {
    await choose(page, finding.environments[0]);
    await page.locator(`.cause [data-id="${finding.phase}"]`).click();
    const hops = await page.locator(".loop li").allInnerTexts();
    assert.equal(hops.length, finding.cycle.length);
    for (const [index, { reason, location }] of finding.cycle.entries()) {
      assert.ok(hops[index].endsWith(`${reason}\n${location.file}:${location.line}`), hops[index]);
    }
  }
});

onPage("platform#env=production", "a phase behind a blocked one names it", async (page) => {
  assert.equal(await card(page, "/invoices").locator(".badge").textContent(), "held up");
  await find(page, "invoices");
  assert.match(await page.locator(".blocker").innerText(), /waits behind ledger[^]*loop.yaml:\d/);
  await press(page.locator(".blocker"), "ledger");
  assert.equal(await heading(page), "ledger");
});

onPage("platform#env=staging", "what was not read is unknown", async (page) => {
  await card(page, "/vendor").locator(".name").click();
  const text = await panel(page).innerText();
  assert.match(text, /HelmRelease[^]*Not read[^]*the chart closed/i);
  assert.match(text, /Holds up[^]*unknown[^]*Needs[^]*unknown[^]*Provides\s+Unknown/i);
  await choose(page, "edge");
  await find(page, "service-26");
  assert.doesNotMatch(await panel(page).innerText(), /unknown/i);
});

onPage("platform", "a phase shows its needs and what it provides, with their lines", async (page) => {
  await card(page, "/web").click();
  assert.match(await panel(page).innerText(), /crd-order[^]*Needs[^]*example.com\/Widget[^]*web\/widget.yaml:\d/i);
  await press(panel(page), "operator");
  assert.match(await panel(page).innerText(), /^×\s+operator[^]*Provides[^]*operator\/crd.yaml:\d/i);
});

onPage("platform", "every term is explained on hover", async (page) => {
  const terms = ".term, .tag, .pill, .initials, .titles text, #views button, #legend > span";
  const unexplained = (all) => all.filter((it) => !it.closest("[data-tip]:not(.phase)")).map((it) => it.outerHTML);
  for (const view of ["Planned", "Compare", "Today"]) {
    await press(page, view);
    assert.deepEqual(await page.locator(terms).evaluateAll(unexplained), []);
  }
  await card(page, "/web").click();
  assert.deepEqual(await page.locator(terms).evaluateAll(unexplained), []);
  const hovers = [
    [page.locator("#verdict").getByText("phases"), "applied as a whole"],
    [page.locator(".titles text").first(), "start together"],
    [card(page, "/web").locator(".badge"), "Never comes up"],
    [card(page, "/web").locator(".initials"), "Argo CD Application"],
    [panel(page).getByText("crd-order"), "CRD"],
    [page.locator("#legend").getByText("creates"), "declares the second"],
  ];
  for (const [subject, meaning] of hovers) {
    await subject.hover();
    await page.getByRole("tooltip").filter({ hasText: meaning }).waitFor();
  }
});
