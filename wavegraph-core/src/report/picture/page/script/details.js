// The panel of one phase, in one order.

const ORDER_NAMES = { today: "today's order", planned: "the planned order", fixed: "the fixed order" };

class Details {
  constructor(phase, model, page) {
    Object.assign(this, { phase, model, page });
    this.linker = new Linker(model, page);
    this.isUnread = phase.blind_spots.length > 0;
  }

  content() {
    const { phase, model, page, linker } = this;
    const findings = model.findingsOf.get(phase.id) ?? [];
    const earlier = (model.arriving.get(phase.id) ?? []).filter((edge) => edge.kind !== "creates");
    return [
      button("×", () => page.select(""), { class: "close", "aria-label": "Close" }),
      html("h2", {}, phase.name),
      note(joined([term(phase.kind), phase.namespace, phase.cluster], " · ")),
      sourceLine(phase.location),
      this.#sides(),
      this.#place(),
      this.#pair(),
      this.#blocker(),
      listSection("Findings", TERMS.finding, findings, (finding) => linker.finding(finding), 3),
      listSection("Not read", STATUSES.unread, phase.blind_spots, withCode),
      !phase.proposed && this.#impact(),
      this.#resources("Needs", TERMS.need, phase.needs, (need) => this.#need(need)),
      listSection("Comes after", "The phases that arrows lead here from.", earlier, (edge) => this.#earlier(edge)),
      this.#resources("Provides", TERMS.provides, phase.provides, (given) => sourceLine(given.location)),
    ];
  }

  // While two orders are compared, chooses the one that the panel describes.
  #sides() {
    const { phase, model, page } = this;
    if (page.panes.length < 2) return undefined;
    const choice = ({ model: other }) => {
      const column = other.byId.get(phase.id)?.column;
      const label = `${VIEWS[other.order].label}: ${column ? `round ${column}` : "absent"}`;
      const choose = () => page.visit({ phase: phase.id, side: other.order });
      return button(label, choose, { "aria-pressed": String(other === model), disabled: !column && "" });
    };
    const mark = page.activePane.scene.marks.phases.get(phase.id);
    return [
      html("div", { class: "segments", role: "group", "aria-label": "Described order" }, page.panes.map(choice)),
      mark && html("p", { class: "change" }, mark.tip),
    ];
  }

  #place() {
    const { phase, model, linker } = this;
    const column = term(model.columnNoun, `${model.columnNoun} ${phase.column}`);
    return html(
      "p",
      { class: "order" },
      ["In ", html("b", {}, ORDER_NAMES[model.order]), " it starts in ", column, ". "],
      phase.wave !== null && ["It declares ", term("sync wave"), ` ${phase.wave}. `],
      model.byId.has(phase.parent) &&
        model.pairOf(phase)?.[1] !== phase && ["It is created by ", linker.link(phase.parent), ". "],
      phase.proposed && STATUSES.proposed,
      model.order === "planned" && !phase.proposed && "What follows is how it stands today.",
    );
  }

  // One card may stand for both, so each tells how the other is.
  #pair() {
    const { phase, model, linker } = this;
    const other = model.pairOf(phase)?.find((member) => member !== phase);
    if (!other) return undefined;
    const status = model.status(other);
    const words = other.kind === "HelmRelease" ? "Its one release: " : "Its Kustomization: ";
    return html("p", { class: "pair" }, words, linker.name(other.id), " ", status !== "fine" && tag(status));
  }

  #blocker() {
    const { model, linker } = this;
    const id = model.blockerOf.get(this.phase.id);
    if (!id) return undefined;
    const [finding] = model.findingsOf.get(id) ?? [];
    return html(
      "div",
      { class: "blocker" },
      html("p", {}, tag("held up"), "It waits behind ", linker.link(id), ", which is blocked."),
      finding && [note(withCode(finding.message)), sourceLine(finding.location)],
    );
  }

  #impact() {
    const { model, linker } = this;
    const impact = model.impacts.of(this.phase.id);
    const tip = "The phases that cannot come up without it, as `wavegraph impact` lists them.";
    const titled = (title, ...content) => fill(section(title, tip, content), { class: "impact" });
    if (!impact) return titled("Holds up", note("The page has no room for this. Ask ", code("wavegraph impact"), "."));
    const { stuck, direct } = impact;
    if (!stuck.length) return titled("Holds up", this.#noImpact());
    const ids = (phases) => phases.map((phase) => phase.id);
    const directIds = new Set(ids(direct.flatMap((group) => group.phases)));
    const indirect = ids(stuck).filter((id) => !directIds.has(id));
    const rows = direct.map(({ reason, phases }) => [
      someLinks(ids(phases), linker, 5),
      note(phases.length > 1 ? "Each " : "It ", withCode(reason), "."),
    ]);
    const through = [someLinks(indirect, linker, 5), note("Through other phases.")];
    return titled(
      `Holds up (${stuck.length})`,
      list(rows, (row) => row, 4),
      indirect.length > 0 && html("ul", {}, html("li", {}, through)),
      this.#unreadMayWait(),
    );
  }

  #noImpact() {
    if (this.isUnread)
      return note(term("unknown", "Unknown"), ", since it was not read. Nothing that was read waits for it.");
    return [note("No other phase waits for it."), this.#unreadMayWait()];
  }

  #unreadMayWait() {
    if (this.isUnread) return note("Whether more need it is ", term("unknown"), ", since not all of it was read.");
    const count = this.model.unread.length;
    return count > 0 && note(`What the ${counted(count, "unread phase")} may need is `, term("unknown"), ".");
  }

  // The resource that was searched for comes first.
  #resources(title, tip, entries, describe) {
    const isSought = (entry) => entry.resource === this.page.state.resource;
    const sorted = entries.toSorted((one, other) => isSought(other) - isSought(one));
    const row = (entry) =>
      html(
        "div",
        { class: isSought(entry) && "sought" },
        entry.outcome && tag(entry.outcome),
        code(entry.resource),
        describe(entry),
      );
    if (!entries.length) {
      return this.isUnread && section(title, tip, note(term("unknown", "Unknown"), ", since it was not read."));
    }
    const rest = this.isUnread && note("The rest is ", term("unknown"), ", since not all of it was read.");
    return section(`${title} (${entries.length})`, tip, list(sorted, row, 5), rest);
  }

  #need(need) {
    return [this.#source(need), sourceLine(need.location)];
  }

  #source(need) {
    if (need.providers.length) return note("From ", someLinks(need.providers, this.linker));
    const needed = this.page.environment.prerequisites.find((it) => it.need === need.resource);
    const hint = needed?.hint && note(withCode(needed.hint));
    if (needed?.class === "unread") return [note("Its provider is ", term("unknown"), "."), hint];
    const sort = needed && tag(needed.class.replace("-", " "));
    return [note(sort, "Nothing that was read provides it."), hint];
  }

  #earlier(edge) {
    const { label, tip } = ARROWS[edge.kind];
    return [this.linker.link(edge.from), " ", html("span", { class: "term quiet", "data-tip": tip }, label)];
  }
}
