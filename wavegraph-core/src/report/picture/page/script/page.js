// Holds the state, changes it as the reader asks, and shows it.

const ORDERS_OF_VIEW = { today: ["today"], planned: ["planned"], fixed: ["fixed"], compare: ["today", "fixed"] };

class Page {
  panes = [];
  // What the panes and the panel were last made from.
  #drawnKey;
  #panelKey;
  // The panels without a phase, kept so that Back finds them as they were left.
  #overviews = new Map();

  constructor() {
    const impacts = new Impacts(DATA.impacts);
    this.environments = DATA.environments.map((environment) => new Environment(environment, impacts));
    const rank = (environment) => Object.keys(VERDICTS).indexOf(environment.verdict);
    this.environments.sort((one, other) => rank(one) - rank(other));
    this.main = document.querySelector("main");
    this.viewport = new Viewport(this.main, () => this.#recordPlace());
    this.controls = new Controls(this);
    this.#load();
    addEventListener("popstate", () => this.#load());
    this.main.addEventListener("focusin", (event) => {
      if (event.target.matches(":focus-visible")) this.#revealFocus();
    });
    this.#watchSize();
  }

  get environment() {
    return this.environments.find((environment) => environment.name === this.state.env);
  }

  // The pane that the panel describes.
  get activePane() {
    return this.panes.find((pane) => pane.model.order === this.state.side) ?? this.panes[0];
  }

  get selected() {
    return this.activePane?.model.byId.get(this.state.phase);
  }

  environmentOf(id) {
    return this.environments.find((environment) => environment.has(id));
  }

  select(id, side = this.state.side) {
    this.#step({ phase: id, side, resource: "" }, () => this.#revealSelected({ inEveryPane: false }));
  }

  // Goes to a phase from a link, undoing whatever hides it.
  visit({ env = this.state.env, phase: id, side, resource = "" }) {
    const environment = this.environments.find((it) => it.name === env);
    const isShown = (order) => environment.model(order)?.byId.has(id);
    const order = [side, ...ORDERS_OF_VIEW[this.state.view], "today", "fixed", "planned"].find(isShown);
    const view = ORDERS_OF_VIEW[this.state.view].includes(order) ? this.state.view : order;
    const model = environment.model(order);
    const phase = model.byId.get(id);
    const hiding = filterKeys(model, phase);
    const hide = this.state.hide.filter((key) => !hiding.includes(key));
    // A pair stays one card, since that card is the release's too.
    const scene = new Scene(model, this.state);
    const closed = model.ancestors(phase).filter((it) => scene.isClosed(it) && !model.releaseOf(it));
    const flip = closed.reduce((ids, it) => toggled(ids, it.id), this.state.flip);
    this.#step({ env, view, phase: id, side: order, resource, hide, flip }, () => this.#revealSelected());
  }

  enter(env) {
    this.#step({ env, phase: "", resource: "", hide: [], flip: [] }, () => this.#frame());
  }

  show(view) {
    this.#step({ view }, () => this.#frame());
  }

  filter(hide) {
    this.#step({ hide }, () => this.#frame());
  }

  fold(fold) {
    this.#step({ fold, flip: [] }, () => this.#frame());
  }

  // Opens or closes a card, which stays under the pointer while the rest moves.
  flip({ id, cell: before }, order) {
    this.#step({ flip: toggled(this.state.flip, id) }, () => {
      const { viewport } = this;
      const after = this.panes.find((pane) => pane.model.order === order).scene.cards.get(id)?.cell ?? before;
      viewport.moveTo(
        viewport.x + after.x - before.x,
        Math.max(viewport.y + after.y - before.y, Math.min(viewport.y, 0)),
      );
      viewport.reveal(after);
    });
  }

  // Around the card that has the focus or is selected, if that is in view, so that it stays there.
  zoom(factor) {
    const card = this.#focusedCard() ?? this.activePane?.scene.cardOf.get(this.state.phase);
    this.viewport.zoomOn(factor, card?.cell);
  }

  // A change that Back undoes. `move` then sets the viewport.
  #step(changes, move) {
    this.#recordPlace();
    const before = addressOf(this.state);
    this.#show({ ...this.state, ...changes });
    const isStep = addressOf(this.state) !== before;
    move();
    this.state.at = this.#place();
    writeAddress(this.state, { isStep });
  }

  #load() {
    const [state, isOwn] = [readAddress(), isOwnAddress()];
    this.#show(state);
    if (!this.viewport.restore(state.at)) this.#frame();
    else if (!isOwn) this.#revealSelected();
  }

  // Nothing for the place at which the page would open anyway, so that plain links stay plain.
  #place() {
    const { viewport, state } = this;
    const isUsual = viewport.isAtStart && !state.phase && state.view !== "compare";
    return isUsual ? "" : String(viewport);
  }

  #recordPlace() {
    if (this.state.at === this.#place()) return;
    this.state.at = this.#place();
    writeAddress(this.state, { isStep: false });
  }

  #show(state) {
    this.state = this.#mended(state);
    const { env, view, hide, fold, flip } = this.state;
    const key = JSON.stringify([env, view, hide, fold, flip]);
    if (key !== this.#drawnKey) this.#drawPanes();
    this.#drawnKey = key;
    for (const pane of this.panes) pane.highlight(this.state.phase);
    this.controls.update();
    this.#showPanel();
  }

  // An address may be of an older page, or mistyped. What this page lacks gives way to the default.
  #mended(state) {
    const named = this.environments.find((it) => it.name === state.env);
    const environment = named ?? this.environmentOf(state.phase) ?? this.environments[0];
    const view = Object.hasOwn(VIEWS, state.view) ? state.view : DEFAULT_STATE.view;
    const fold = Object.hasOwn(FOLDS, state.fold) ? state.fold : DEFAULT_STATE.fold;
    const orders = ORDERS_OF_VIEW[view].filter((order) => environment.model(order)?.byId.has(state.phase));
    const side = view === "compare" && (orders.includes(state.side) ? state.side : orders[0]);
    const selection = orders.length ? {} : { phase: "", resource: "" };
    return { ...state, ...selection, env: environment.name, view, fold, side: side || DEFAULT_STATE.side };
  }

  #drawPanes() {
    const { environment, state } = this;
    const focus = this.panes.find((pane) => pane.focused);
    const focusedId = focus?.focused.id;
    const orders = ORDERS_OF_VIEW[state.view];
    const models = orders.map((order) => environment.model(order)).filter(Boolean);
    const marks = (model) => (models.length > 1 ? marksOf(environment, model.order) : NO_MARKS);
    const scenes = models.map((model) => new Scene(model, state, marks(model)));
    const layout = layOut(scenes, cardWidthFor(environment.model("today")));
    const hadFocus = this.main.contains(document.activeElement);
    this.panes = scenes.map((scene) => new Pane(scene, layout, this));
    refill(
      this.main,
      this.panes.map((pane) => pane.element),
      models.length < orders.length && noFixNotice(this),
    );
    this.viewport.attach(this.panes, layout);
    if (hadFocus) this.#refocus(focus?.model.order, focusedId);
  }

  #refocus(order, id) {
    this.panes.find((pane) => pane.model.order === order)?.focus(id);
    if (!this.main.contains(document.activeElement)) byId("panel").focus();
  }

  #showPanel() {
    const panel = byId("panel");
    const { env, view, phase, side, resource } = this.state;
    const key = JSON.stringify([env, view, phase, side, resource]);
    if (key === this.#panelKey) return;
    const left = this.#overviews.get(this.#panelKey);
    if (left) left.scrollTop = panel.scrollTop;
    this.#panelKey = key;
    const shown = this.#overviews.get(key) ?? { content: html("div", {}, this.#panelContent()), scrollTop: 0 };
    if (!phase) this.#overviews.set(key, shown);
    const hadFocus = panel.contains(document.activeElement);
    panel.replaceChildren(shown.content);
    panel.scrollTop = shown.scrollTop;
    panel.querySelector(".sought")?.scrollIntoView({ block: "nearest" });
    if (hadFocus) panel.focus();
  }

  #panelContent() {
    const { selected, activePane, environment } = this;
    if (selected) return new Details(selected, activePane.model, this).content();
    if (this.panes.some((pane) => pane.model.order === "fixed")) return changesPanel(this);
    return overviewPanel(activePane?.model ?? environment.model("today"), this);
  }

  // The start of the order, unless a phase is selected or a comparison has changes to show.
  #frame() {
    this.viewport.toStart();
    if (this.selected) return this.#revealSelected();
    const changed = this.panes.flatMap((pane) => [...pane.scene.cards.values()].filter((card) => card.mark));
    changed.sort((one, other) => other.mark.isEdit - one.mark.isEdit || one.column - other.column);
    if (changed.length) this.viewport.reveal(changed[0].cell);
  }

  #revealSelected({ inEveryPane = true } = {}) {
    const panes = inEveryPane ? [this.activePane, ...this.panes] : [this.activePane];
    const cells = panes.map((pane) => pane?.scene.cardOf.get(this.state.phase)?.cell).filter(Boolean);
    if (cells.length) this.viewport.reveal(...cells);
  }

  #focusedCard() {
    return this.panes.map((pane) => pane.focused).find(Boolean);
  }

  #revealFocus() {
    const card = this.#focusedCard();
    if (card) this.viewport.reveal(card.cell);
    return Boolean(card);
  }

  #watchSize() {
    const size = () => `${this.main.clientWidth} ${this.main.clientHeight}`;
    let known = size();
    const observer = new ResizeObserver(() => {
      if (size() === known) return;
      known = size();
      this.viewport.pan(0, 0);
      if (!this.#revealFocus()) this.#revealSelected();
    });
    observer.observe(this.main);
  }
}

startTooltips();
if (DATA.environments.length) new Page();
else byId("verdict").textContent = "There is no phase to draw.";
