// The header, the legend and the keys.

const PAN_STEP = 80;
const ZOOM_STEP = 1.25;

class Controls {
  constructor(page) {
    this.page = page;
    this.title = document.title;
    this.filters = new Filters(page);
    new Search(page);
    this.#offerChoices();
    this.#listen();
    // The menus end above the window's bottom, however many lines the header takes.
    const header = document.querySelector("header");
    new ResizeObserver(() => header.style.setProperty("--header-height", `${header.offsetHeight}px`)).observe(header);
  }

  #offerChoices() {
    const { page } = this;
    const environments = page.environments.map(({ name, verdict }) =>
      html("option", { value: name }, `${name} (${VERDICTS[verdict]})`),
    );
    fill(byId("environment"), { change: (event) => page.enter(event.target.value) }, environments);
    const among = html(
      "span",
      { class: "wide quiet" },
      "of ",
      term("environment", `${environments.length} environments`),
    );
    byId("environments").append(among);
    byId("environments").hidden = environments.length < 2;
    const views = Object.entries(VIEWS).map(([view, { label, tip }]) =>
      button(label, () => page.show(view), { value: view, "data-tip": tip }),
    );
    refill(byId("views"), views);
    const folds = Object.entries(FOLDS).map(([fold, { label }]) => html("option", { value: fold }, label));
    const tip = "A folded card stands for what its phase creates: a Kustomization's one release, or a group of phases.";
    fill(byId("fold"), { change: (event) => page.fold(event.target.value), "data-tip": tip }, folds);
  }

  #listen() {
    const { viewport } = this.page;
    const zoomIn = () => this.page.zoom(ZOOM_STEP);
    const zoomOut = () => this.page.zoom(1 / ZOOM_STEP);
    const fit = () => viewport.fit();
    const clicks = { "zoom-in": zoomIn, "zoom-out": zoomOut, fit, theme: switchTheme };
    for (const [id, action] of Object.entries(clicks)) byId(id).addEventListener("click", action);

    const keys = { "+": zoomIn, "=": zoomIn, "-": zoomOut, 0: fit };
    keys["/"] = () => {
      byId("search").focus();
      byId("search").select();
    };
    keys.Escape = () => this.page.select("");
    for (const [key, [right, down]] of Object.entries(DIRECTIONS)) {
      keys[key] = () => viewport.pan(-PAN_STEP * right, -PAN_STEP * down);
    }
    addEventListener("keydown", (event) => {
      const isTyped = event.target.closest("input, select");
      const scrolls = event.key in DIRECTIONS && event.target.closest("aside, .menu, .notice");
      if (isTyped || scrolls || event.ctrlKey || event.metaKey || event.altKey || !keys[event.key]) return;
      event.preventDefault();
      keys[event.key]();
    });
  }

  update() {
    const { state, environment, environments, panes, selected } = this.page;
    byId("environment").value = environment.name;
    byId("fold").value = state.fold;
    this.#offerFolds(environment.model("today"));
    for (const choice of byId("views").children) choice.setAttribute("aria-pressed", choice.value === state.view);
    const name = html("b", { class: "term", "data-tip": `An environment. ${TERMS.environment}` }, environment.name);
    const isOfToday = state.view !== "today" && html("span", { class: "quiet" }, "Today, ");
    const verdict = refill(byId("verdict"), isOfToday, name, " ", withTerms(environment.sentence));
    verdict.className = `standing ${environment.verdict}`;
    refill(byId("legend"), legendOf(panes));
    this.filters.update();
    // Tells the entries of the browser's history apart.
    const parts = [selected?.name, environments.length > 1 && environment.name, this.title];
    document.title = parts.filter(Boolean).join(" · ");
  }

  // Only the folds that make a difference here.
  #offerFolds(model) {
    const closed = (fold) => model.phases.filter((phase) => FOLDS[fold].closes(model, phase)).length;
    const [releases, parents, none] = byId("fold").options;
    const hasReleases = closed("releases") > 0;
    releases.textContent = FOLDS[hasReleases ? "releases" : "none"].label;
    parents.hidden = closed("parents") === closed("releases");
    none.hidden = !hasReleases;
    byId("fold").hidden = parents.hidden && none.hidden;
  }
}

// Explains the looks that the arrows in view have.
function legendOf(panes) {
  const edges = panes.flatMap((pane) => pane.scene.edges);
  const used = new Set(edges.flatMap((edge) => edge.looks.split(" ")));
  const entry = ([looks, { label, tip }]) => {
    const sample = svg("svg", { class: "wavegraph", width: 32, height: 12 }, drawArrow(looks, "M0 6h24", 31, 6));
    return html("span", { "data-tip": tip }, sample, html("span", { class: "term" }, label));
  };
  return Object.entries(ARROWS)
    .filter(([looks]) => used.has(looks))
    .map(entry);
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}
