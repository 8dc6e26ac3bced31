// The page's state, and the controls that change it.

const ONE_CLUSTER_ABOVE = 60;
const EDGE_KINDS = { enforced: "Enforced", unenforced: "Needed, not enforced", needed: "Needed", creates: "Creates" };

class Page {
  selected = null;
  query = "";
  cluster = null;
  collapsed = new Set();
  hiddenKinds = new Set();
  hiddenVerdicts = new Set();
  hiddenEdges = new Set();

  constructor(pictures) {
    this.models = pictures.map((picture) => new Model(picture));
    this.panes = [...document.querySelectorAll(".pane")].map((pane, index) => new Pane(pane, this.models[index], this));
    this.#offerOrders();
    this.#offerClusters();
    this.#offerFilters();
    this.#listen();
    // The plan does away with most cycles, so a repository that has one opens on today's order.
    const [today, planned] = this.panes;
    this.#show([today.model.edges.some((edge) => edge.cycle) ? today : planned]);
  }

  // An order that follows from others is drawn once a filter may have hidden those.
  get showsImplied() {
    return this.hiddenKinds.size + this.hiddenVerdicts.size + this.hiddenEdges.size > 0;
  }

  // A cluster is shown with the phases outside it that lead straight into it.
  admits(phase, model) {
    const inCluster = (id) => (model.byId.get(id).cluster ?? "") === this.cluster;
    const near = this.cluster === null || inCluster(phase.id) || model.leaving.get(phase.id)?.some((edge) => inCluster(edge.to));
    return near && !this.hiddenKinds.has(phase.kind) && !this.hiddenVerdicts.has(phase.verdict ?? "none");
  }

  select(id, pane = this.active) {
    [this.selected, this.active] = [id, pane];
    for (const each of this.shown) each.highlight();
    for (const other of this.shown.filter((each) => each !== pane)) other.reveal(id);
    const [details, phase] = [new Details(pane.model, this), pane.model.byId.get(id)];
    const panel = byId("details");
    const hadFocus = panel.contains(document.activeElement);
    panel.replaceChildren(html("div", {}, phase ? details.phase(phase) : details.overview()));
    panel.scrollTop = 0;
    if (hadFocus) panel.focus();
  }

  // Selects a phase and brings it into view, undoing whatever hides it.
  visit(id) {
    const { model } = this.active;
    if (!this.active.cells.has(id)) {
      const phase = model.byId.get(id);
      while (model.standIns(this.collapsed).get(id) !== id) this.collapsed.delete(model.standIns(this.collapsed).get(id));
      if (!this.admits(phase, model)) this.#clearFilters(phase);
      this.#arrange();
    }
    this.select(id);
    this.active.reveal(id);
  }

  toggle(id) {
    if (!this.collapsed.delete(id)) this.collapsed.add(id);
    this.#arrange();
  }

  #arrange() {
    for (const pane of this.shown) pane.arrange();
    byId("fold").textContent = this.collapsed.size ? "Expand" : "Collapse";
    byId("filters").classList.toggle("active", this.showsImplied);
  }

  #refit() {
    this.#arrange();
    for (const pane of this.shown) pane.frame();
  }

  #show(panes) {
    this.shown = panes;
    for (const pane of this.panes) pane.element.hidden = !panes.includes(pane);
    for (const [button, choice] of this.orders) button.setAttribute("aria-pressed", choice.length === panes.length && choice[0] === panes[0]);
    this.#refit();
    this.select(this.selected, panes[0]);
    panes[0].reveal(this.selected);
  }

  // The panes are today's order, the planned one, and the one after `fix` if that differs.
  #offerOrders() {
    const [today, planned, fixed = planned] = this.panes;
    const choices = [...this.panes.map((pane) => [pane.label, [pane]]), ["Compare", [today, fixed]]];
    this.orders = choices.map(([label, panes]) => [html("button", { type: "button", click: () => this.#show(panes) }, label), panes]);
    byId("orders").append(...this.orders.map(([button]) => button));
  }

  #offerClusters() {
    const { phases } = this.models[0];
    const bySize = [...Map.groupBy(phases, (phase) => phase.cluster ?? "")].sort((a, b) => b[1].length - a[1].length);
    const names = bySize.map(([name]) => name).sort();
    const menu = byId("cluster");
    this.clusters = [null, ...names];
    menu.append(html("option", {}, "All clusters"), ...names.map((name) => html("option", {}, name || "No cluster")));
    menu.hidden = names.length < 2;
    if (names.filter(Boolean).length > 1 && phases.length > ONE_CLUSTER_ABOVE) this.#chooseCluster(bySize[0][0]);
    menu.addEventListener("change", () => {
      this.cluster = this.clusters[menu.selectedIndex];
      this.#refit();
    });
  }

  #chooseCluster(name) {
    this.cluster = name;
    byId("cluster").selectedIndex = this.clusters.indexOf(name);
  }

  #offerFilters() {
    const phases = this.models.flatMap((model) => model.phases);
    const edges = new Set(this.models.flatMap((model) => model.edges.map((edge) => edge.kind)));
    const verdicts = [...OUTCOMES, "none"].filter((verdict) => phases.some((phase) => (phase.verdict ?? "none") === verdict));
    const box = (hidden, value, label = value) => {
      const change = (event) => {
        if (event.target.checked) hidden.delete(value);
        else hidden.add(value);
        this.#refit();
      };
      return html("label", {}, html("input", { type: "checkbox", checked: "", change }), label);
    };
    fill(document.querySelector("#filters .menu"), {}, [
      html("h3", {}, "Verdicts"),
      verdicts.map((verdict) => box(this.hiddenVerdicts, verdict, verdict === "none" ? "no finding" : verdict)),
      html("h3", {}, "Kinds"),
      [...new Set(phases.map((phase) => phase.kind))].sort().map((kind) => box(this.hiddenKinds, kind)),
      html("h3", {}, "Edges"),
      Object.entries(EDGE_KINDS).filter(([kind]) => edges.has(kind)).map(([kind, label]) => box(this.hiddenEdges, kind, label)),
    ]);
  }

  #clearFilters(phase) {
    for (const hidden of [this.hiddenKinds, this.hiddenVerdicts, this.hiddenEdges]) hidden.clear();
    for (const box of document.querySelectorAll("#filters input")) box.checked = true;
    if (this.cluster !== null) this.#chooseCluster(phase.cluster ?? "");
  }

  #search(query) {
    byId("search").value = query;
    this.query = query.trim();
    byId("matches").textContent = this.query && `${this.active.model.search(this.query).length} found`;
    this.select(null);
  }

  #nextMatch() {
    const found = this.active.model.search(this.query);
    const next = found[(found.findIndex((phase) => phase.id === this.selected) + 1) % found.length];
    if (next) this.visit(next.id);
  }

  #fold() {
    this.collapsed = new Set(this.collapsed.size ? [] : this.models.flatMap((model) => model.lowestParents()));
    this.#refit();
  }

  #listen() {
    const everyView = (change) => () => this.shown.forEach((pane) => change(pane.viewport));
    const zoomIn = everyView((view) => view.zoom(1.25));
    const zoomOut = everyView((view) => view.zoom(0.8));
    const fit = everyView((view) => view.fit());
    const clicks = { "zoom-in": zoomIn, "zoom-out": zoomOut, fit, fold: () => this.#fold(), theme: switchTheme };
    for (const [id, action] of Object.entries(clicks)) byId(id).addEventListener("click", action);
    byId("search").addEventListener("input", (event) => this.#search(event.target.value));
    byId("search").addEventListener("keydown", (event) => event.key === "Enter" && this.#nextMatch());
    addEventListener("pointerdown", (event) => (byId("filters").open &&= byId("filters").contains(event.target)));

    const keys = { "+": zoomIn, "=": zoomIn, "-": zoomOut, 0: fit, "/": () => byId("search").select() };
    for (const [key, [right, down]] of Object.entries(DIRECTIONS)) keys[key] = everyView((view) => view.pan(-80 * right, -80 * down));
    addEventListener("keydown", (event) => {
      if (event.key === "Escape") {
        byId("filters").open = false;
        return this.#search("");
      }
      const elsewhere = event.target.closest("input, select") || (event.key in DIRECTIONS && event.target.closest("aside"));
      if (elsewhere || event.ctrlKey || event.metaKey || event.altKey || !keys[event.key]) return;
      event.preventDefault();
      keys[event.key]();
    });
  }
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

new Page(JSON.parse(byId("data").textContent));
