// The side panel: the whole picture in brief, or one phase in full.

const FIRST_ROWS = 12;

class Details {
  constructor(model, page) {
    Object.assign(this, { model, page, columnNoun: model.order === "planned" ? "wave" : "round" });
  }

  overview() {
    const { phases, findings, critical_path: path } = this.model;
    const unread = phases.filter((phase) => phase.blind_spots.length);
    const counts = Map.groupBy(findings, (finding) => finding.outcome);
    const columns = new Set(phases.map((phase) => phase.column)).size;
    return [
      html("h2", {}, `${counted(phases.length, "phase")} in ${counted(columns, this.columnNoun)}`),
      html("p", {}, [...counts].map(([outcome, { length }]) => tag(outcome, `${length} ${outcome}`))),
      html("p", { class: "quiet" }, !findings.length && "No findings. ", unread.length ? `${counted(unread.length, "phase")} not fully read.` : "Every phase was read."),
      section("Findings", findings, (finding) => this.#brief(finding), 5),
      section("Critical path", path, (id) => this.#named(id)),
      section("Blind spots", unread, (phase) => [this.#named(phase.id), note(withCode(phase.blind_spots[0]))], 4),
      html("h3", {}, "Keys"),
      html("p", { class: "quiet" }, "Tab to the picture, then arrows move, Enter selects and Space collapses. ",
        "Shift with an arrow pans; + and − zoom, 0 fits, / searches and Esc clears."),
    ];
  }

  phase(phase) {
    const { model } = this;
    const about = [phase.kind, phase.namespace, phase.cluster];
    const order = [
      `In ${this.columnNoun} ${phase.column}`,
      phase.wave !== null && `declares sync wave ${phase.wave}`,
      phase.proposed && "proposed by the plan, to break a cycle",
    ];
    const earlier = (model.arriving.get(phase.id) ?? []).filter((edge) => edge.kind !== "creates");
    return [
      html("button", { class: "close", "aria-label": "Close", click: () => this.page.select(null) }, "×"),
      html("h2", {}, phase.name),
      note(about.filter(Boolean).join(" · ")),
      sourceLine(phase.location),
      html("p", {}, order.filter(Boolean).join("; "), "."),
      model.byId.has(phase.parent) && html("p", {}, "Created by ", this.#link(phase.parent)),
      section("Findings", model.findingsOf.get(phase.id) ?? [], (finding) => this.#finding(finding)),
      section("Blind spots", phase.blind_spots, withCode),
      section("Needs", phase.needs, (need) => this.#need(need)),
      section("Comes after", earlier, (edge) => [this.#named(edge.from), edge.kind === "unenforced" && note("Nothing enforces this order.")]),
      section("Provides", phase.provides, (given) => [html("code", {}, given.resource), sourceLine(given.location)]),
      section("Impact: what needs it", model.impact(phase.id), (id) => this.#named(id)),
      !model.leaving.has(phase.id) && [html("h3", {}, "Impact"), note("No other phase needs it.")],
    ];
  }

  #link(id) {
    const phase = this.model.byId.get(id);
    return phase && html("button", { click: () => this.page.visit(id) }, phase.name);
  }

  #named(id) {
    const phase = this.model.byId.get(id);
    return phase && [this.#link(id), html("span", { class: "quiet" }, ` ${phase.kind}`)];
  }

  #brief(finding) {
    const subject = this.#link(finding.phase) ?? sourceLine(finding.location);
    return [tag(finding.outcome, finding.outcome), subject, html("p", { class: "brief", title: finding.message }, finding.message)];
  }

  #finding(finding) {
    return [
      tag(finding.outcome, finding.outcome),
      html("code", {}, finding.rule),
      html("p", {}, finding.message),
      [...finding.notes, finding.help].filter(Boolean).map((advice) => note(withCode(advice))),
      sourceLine(finding.location),
    ];
  }

  #need(need) {
    const providers = need.providers.map((id) => this.#link(id) ?? id).flatMap((link) => [", ", link]).slice(1);
    return [
      need.outcome && tag(need.outcome, need.outcome),
      html("code", {}, need.resource),
      html("p", { class: "quiet" }, providers.length ? ["from ", providers] : "Nothing here provides it."),
      sourceLine(need.location),
    ];
  }
}

const note = (text) => html("p", { class: "quiet" }, text);
const withCode = (text) => text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? html("code", {}, piece) : piece));
const sourceLine = (location) => location && html("span", { class: "place" }, `${location.file}:${location.line}`);

function tag(outcome, text) {
  const element = html("span", { class: "tag" }, text);
  element.style.setProperty("--tint", `var(--${outcome}, var(--muted))`);
  return element;
}

// A titled list that starts short.
function section(title, items, describe, first = FIRST_ROWS) {
  if (!items.length) return [];
  const rows = (some) => some.map((item) => html("li", {}, describe(item)));
  const showAll = () => {
    more.replaceWith(...rows(items.slice(first)));
    byId("details").focus({ preventScroll: true });
  };
  const more = html("li", {}, html("button", { click: showAll }, `Show ${items.length - first} more`));
  return [html("h3", {}, `${title} (${items.length})`), html("ul", {}, rows(items.slice(0, first)), items.length > first && more)];
}
