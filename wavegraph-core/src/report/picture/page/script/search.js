// The search box and its list of results.

const MOST_RESULTS = 50;

// The phases and resources of one order that hold every word of `query`, the closest first.
function searchIn(model, query) {
  const wanted = query.toLowerCase();
  const words = wanted.split(/\s+/);
  const matches = (text) => words.every((word) => text.toLowerCase().includes(word));
  const results = [];
  for (const phase of model.phases) {
    const name = phase.name.toLowerCase();
    if (name === wanted) results.push({ rank: 0, phase });
    else if (matches(name)) results.push({ rank: name.startsWith(wanted) ? 1 : 2, phase });
    else if (matches(phase.id)) results.push({ rank: 5, phase });
    for (const { resource } of phase.provides) {
      if (matches(resource)) results.push({ rank: 3, phase, resource, role: "provided by" });
    }
    for (const { resource } of phase.needs) {
      if (matches(resource)) results.push({ rank: 4, phase, resource, role: "needed by" });
    }
  }
  return results.sort((one, other) => one.rank - other.rank);
}

class Search {
  #box = byId("search");
  #results = [];
  #active = 0;

  constructor(page) {
    this.page = page;
    fill(this.#box, {
      input: () => this.#update(),
      focus: () => this.#update(),
      click: () => this.#update(),
      blur: () => this.#setOpen(false),
      keydown: (event) => this.#key(event),
    });
    // A press in the list would otherwise take the focus, and so close the list before its click.
    byId("found").addEventListener("mousedown", (event) => event.preventDefault());
  }

  #update() {
    const query = this.#box.value.trim();
    this.#setOpen(Boolean(query));
    if (!query) return;
    const { environment, environments, activePane } = this.page;
    const search = (home, model) => searchIn(model, query).map((result) => ({ ...result, home, model }));
    const here = search(environment, activePane?.model ?? environment.model("today"));
    const found = here.length ? here : environments.flatMap((other) => search(other, other.model("today")));
    this.#results = found.slice(0, MOST_RESULTS);
    const where = here.length ? "" : `, none in ${environment.name}`;
    const cut = found.length > MOST_RESULTS ? `; these are the first ${MOST_RESULTS}` : "";
    byId("matches").textContent = found.length ? counted(found.length, "result") + where + cut : "Nothing matches.";
    refill(
      byId("results"),
      this.#results.map((result, index) => this.#row(result, index)),
    );
    this.#activate(0);
  }

  #row(result, index) {
    const { phase, resource, role, home, model } = result;
    const status = model.status(phase);
    const about = [
      resource && `${role} ${phase.name}`,
      phase.kind,
      !resource && phase.namespace,
      model.clusters.size > 1 && phase.cluster,
      home !== this.page.environment && `in ${home.name}`,
    ];
    return html(
      "li",
      { id: `result-${index}`, role: "option", click: () => this.#choose(result) },
      resource ? code(resource) : [html("b", {}, phase.name), " ", status !== "fine" && tag(status)],
      note(joined(about, " · ")),
    );
  }

  #setOpen(isOpen) {
    byId("found").hidden = !isOpen;
    this.#box.setAttribute("aria-expanded", isOpen);
    if (!isOpen) this.#box.removeAttribute("aria-activedescendant");
  }

  #activate(index) {
    const rows = [...byId("results").children];
    if (!rows.length) return;
    this.#active = (index + rows.length) % rows.length;
    rows.forEach((row, place) => row.setAttribute("aria-selected", place === this.#active));
    this.#box.setAttribute("aria-activedescendant", rows[this.#active].id);
    rows[this.#active].scrollIntoView({ block: "nearest" });
  }

  #choose({ phase, resource = "", home, model }) {
    this.page.visit({ env: home.name, phase: phase.id, side: model.order, resource });
    this.page.activePane.focus(phase.id);
  }

  #key(event) {
    const isOpen = !byId("found").hidden;
    if (!isOpen) {
      if (event.key === "ArrowDown" || event.key === "Enter") this.#update();
      return;
    }
    if (event.key === "ArrowDown") this.#activate(this.#active + 1);
    else if (event.key === "ArrowUp") this.#activate(this.#active - 1);
    else if (event.key === "Enter" && this.#results.length) this.#choose(this.#results[this.#active]);
    else if (event.key === "Escape") this.#setOpen(false);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
}
