// The menu of filters, and the count of what they leave. Each only ever hides.

class Filters {
  #menu = document.querySelector("#filters .menu");
  #models = [];

  constructor(page) {
    this.page = page;
    const details = byId("filters");
    byId("reset").addEventListener("click", () => {
      page.filter([]);
      details.firstElementChild.focus();
    });
    for (const type of ["pointerdown", "focusin"]) {
      addEventListener(type, (event) => {
        if (!details.contains(event.target)) details.open = false;
      });
    }
    details.addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || !details.open) return;
      details.open = false;
      details.firstElementChild.focus();
      event.stopPropagation();
    });
  }

  // The menu is built again only for other orders, so that a checkbox keeps the focus.
  update() {
    const { panes, state } = this.page;
    const models = panes.map((pane) => pane.model);
    if (models.length !== this.#models.length || models[0] !== this.#models[0]) this.#build(models);
    for (const box of this.#menu.querySelectorAll("input")) box.checked = !state.hide.includes(box.value);
    const isActive = state.hide.length > 0;
    byId("filters").classList.toggle("active", isActive);
    byId("reset").hidden = !isActive;
    byId("count").textContent = isActive && panes.length ? this.#count(panes[0].scene) : "";
  }

  #count({ cardOf, model }) {
    const arrows = this.page.state.hide.some((key) => key.startsWith("arrow:"));
    const phases = `${cardOf.size} of ${counted(model.phases.length, "phase")}`;
    return arrows ? `${phases}, fewer arrows` : phases;
  }

  #build(models) {
    this.#models = models;
    const keysOf = (model) => [
      ...model.phases.flatMap((phase) => filterKeys(model, phase)),
      ...model.edges.map((edge) => `arrow:${edge.kind}`),
    ];
    const [first = [], ...others] = models.map(keysOf);
    const counts = Map.groupBy(first, (key) => key);
    const present = new Set([...counts.keys(), ...others.flat()]);
    const choices = (group, values, describe) =>
      values
        .map((value) => ({ key: `${group}:${value}`, ...describe(value) }))
        .filter(({ key }) => present.has(key))
        .map((choice) => ({ ...choice, count: group === "arrow" ? "" : String(counts.get(choice.key)?.length ?? 0) }));
    const clusters = [...new Set(models.flatMap((model) => [...model.clusters]))].sort();
    const explained = (label) => ({ label, tip: GLOSSARY[label] });
    refill(
      this.#menu,
      this.#group("Status", choices("status", STATUS_NAMES, explained)),
      this.#group("Kind", choices("kind", Object.keys(KINDS), explained)),
      clusters.length > 1 &&
        this.#group(
          "Cluster",
          choices("cluster", [...clusters, ""], (name) => ({ label: name || "no cluster" })),
        ),
      this.#group(
        "Arrows",
        choices("arrow", Object.keys(ARROWS), (kind) => ARROWS[kind]),
      ),
    );
  }

  #group(title, choices) {
    const { page } = this;
    const keys = choices.map((choice) => choice.key);
    const row = ({ key, label, tip, count }) => {
      const change = () => page.filter(toggled(page.state.hide, key));
      const only = () => page.filter([...new Set([...page.state.hide, ...keys])].filter((it) => it !== key));
      return html(
        "div",
        { class: "choice" },
        html("label", { "data-tip": tip }, html("input", { type: "checkbox", value: key, change }), label),
        choices.length > 1 && button("only", only, { "aria-label": `Only ${label}` }),
        html("span", { class: "quiet" }, count),
      );
    };
    return choices.length > 0 && html("fieldset", {}, html("legend", {}, title), choices.map(row));
  }
}
