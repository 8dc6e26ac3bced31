// What the panels are made of.

const FIRST_ROWS = 8;

const note = (...content) => html("p", { class: "quiet" }, content);
const code = (text) => html("code", {}, text);

function sourceLine(location) {
  return location && html("span", { class: "place" }, `${location.file}:${location.line}`);
}

function tag(name, text = name) {
  return html("span", { class: `tag ${statusClass(name)}`, "data-tip": GLOSSARY[name] }, text);
}

// A list that starts short. `describe` gives the content of one row.
function list(items, describe, first = FIRST_ROWS) {
  const rows = (some) => some.map((item) => html("li", {}, describe(item)));
  if (items.length <= first + 1 && first > 0) return html("ul", {}, rows(items));
  const showAll = () => {
    const added = rows(items.slice(first));
    more.replaceWith(...added);
    fill(added[0], { tabindex: -1 }).focus();
  };
  const label = first ? `Show ${items.length - first} more` : "Show them";
  const more = html("li", {}, button(label, showAll, { class: "more" }));
  return html("ul", {}, rows(items.slice(0, first)), more);
}

// `tip` explains the title.
function section(title, tip, ...content) {
  const heading = html("h3", {}, html("span", { class: tip && "term", "data-tip": tip }, title));
  return html("section", {}, heading, content);
}

// Nothing if there are no items.
function listSection(title, tip, items, describe, first) {
  return items.length > 0 && section(`${title} (${items.length})`, tip, list(items, describe, first));
}

// Names the phases of one order, as links to their cards.
class Linker {
  constructor(model, page) {
    Object.assign(this, { model, page });
  }

  // With what tells it from its namesakes, or the environment that has it.
  link(id) {
    const [phase, home] = [this.#phase(id), this.#home(id)];
    if (!phase) return id;
    const detail = home && home !== this.page.environment ? `in ${home.name}` : this.#distinction(phase);
    return [this.name(id), detail && html("span", { class: "quiet" }, ` (${detail})`)];
  }

  // A phase that no picture has is plain text.
  name(id) {
    const [{ name }, home] = [this.#phase(id), this.#home(id)];
    if (!home) return html("span", { "data-id": id }, name);
    return button(name, () => this.page.visit({ env: home.name, phase: id, side: this.model.order }), {
      "data-id": id,
    });
  }

  #phase(id) {
    return this.model.byId.get(id) ?? this.model.impacts.byId.get(id);
  }

  #home(id) {
    const { model, page } = this;
    return model.byId.has(id) || page.environment.has(id) ? page.environment : page.environmentOf(id);
  }

  links(ids) {
    return joined(
      ids.map((id) => this.link(id)),
      ", ",
    );
  }

  #distinction(phase) {
    const namesakes = this.model.byName.get(phase.name) ?? [];
    const ofKind = namesakes.filter((other) => other.kind === phase.kind);
    const differs = (field) => ofKind.some((other) => other[field] !== phase[field]) && phase[field];
    const kind = ofKind.length < namesakes.length && phase.kind;
    return [kind, differs("namespace"), differs("cluster")].filter(Boolean).join(", ");
  }

  finding(finding) {
    return [
      tag(finding.outcome),
      finding.confidence === "likely" && tag("likely"),
      html("code", { class: "term", "data-tip": DATA.rules[finding.rule] }, finding.rule),
      html("p", {}, withCode(finding.message)),
      sourceLine(finding.location),
      this.loop(finding.cycle),
      finding.notes.map((text) => note(withCode(text))),
      help(finding),
    ];
  }

  // A finding among those of other phases.
  briefFinding(finding) {
    const subject = finding.phase ? this.link(finding.phase) : sourceLine(finding.location);
    return [tag(finding.outcome), subject, note(withCode(finding.message))];
  }

  loop(hops) {
    const describe = (hop) => html("li", {}, this.link(hop.from), " ", withCode(hop.reason), sourceLine(hop.location));
    const title = html("p", {}, "The ", term("loop"), ", in which each waits for the next:");
    return hops.length > 0 && html("div", { class: "loop" }, title, html("ol", {}, hops.map(describe)));
  }
}

// Of a finding or a cause.
function help({ help: text }) {
  return text && html("p", {}, html("b", {}, "To mend it: "), withCode(text));
}
