// The environments and their orders, indexed for the questions that the page asks.

// The gravest first, each with its word in the menu of environments.
const VERDICTS = { blocked: "blocked", "at-risk": "at risk", likely: "likely comes up", "comes-up": "comes up" };
const STATUS_NAMES = Object.keys(STATUSES);
const gravity = (status) => STATUS_NAMES.indexOf(status);
const isGrave = (outcome) => ["blocked", "race", "silent"].includes(outcome);

class Environment {
  #models = new Map();

  constructor({ answer, orders, fixed_impacts }, impacts) {
    Object.assign(this, answer);
    this.orders = orders;
    this.impacts = impacts;
    this.fixedImpacts = fixed_impacts;
  }

  // Nothing for the fixed order if there is none.
  model(order) {
    if (this.orders[order] && !this.#models.has(order)) {
      const impacts = order === "fixed" ? new Impacts(this.fixedImpacts) : this.impacts;
      this.#models.set(order, new Model(this.orders[order], impacts));
    }
    return this.#models.get(order);
  }

  has(id) {
    return this.orders.today.phases.some((phase) => phase.id === id);
  }
}

// One order of one environment.
class Model {
  constructor(view, impacts) {
    Object.assign(this, view);
    this.impacts = impacts;
    this.columnNoun = this.order === "planned" ? "wave" : "round";
    this.byId = new Map(this.phases.map((phase) => [phase.id, phase]));
    this.byName = Map.groupBy(this.phases, (phase) => phase.name);
    this.children = Map.groupBy(this.phases, (phase) => phase.parent);
    this.arriving = Map.groupBy(this.edges, (edge) => edge.to);
    this.findingsOf = Map.groupBy(this.findings, (finding) => finding.phase);
    this.blockerOf = new Map(this.behind);
    this.unread = this.phases.filter((phase) => phase.blind_spots.length);
    this.clusters = new Set(this.phases.map((phase) => phase.cluster).filter(Boolean));
  }

  status(phase) {
    if (this.blockerOf.has(phase.id)) return "held up";
    if (phase.verdict && phase.verdict !== "advice") return phase.verdict;
    if (phase.blind_spots.length) return "unread";
    return phase.proposed ? "proposed" : "fine";
  }

  // The first of the phases whose status is gravest.
  gravest(phases) {
    const isGraver = (one, other) => gravity(this.status(one)) < gravity(this.status(other));
    return phases.reduce((worst, phase) => (isGraver(phase, worst) ? phase : worst));
  }

  // The release of a Kustomization that creates nothing but that.
  releaseOf(phase) {
    const [only, second] = this.children.get(phase.id) ?? [];
    const isPair = phase.kind === "Kustomization" && only?.kind === "HelmRelease" && !second;
    return isPair && !this.children.has(only.id) ? only : undefined;
  }

  // The Kustomization and the release of which `phase` is one, if it is.
  pairOf(phase) {
    const holder = this.releaseOf(phase) ? phase : this.byId.get(phase.parent);
    const release = holder && this.releaseOf(holder);
    return release && [holder, release];
  }

  // Whether another phase creates it, and it creates only leaves or pairs.
  isLowParent(phase) {
    const isLeaf = (child) => !this.children.has(child.id) || this.releaseOf(child);
    return this.byId.has(phase.parent) && Boolean(this.children.get(phase.id)?.every(isLeaf));
  }

  // From the outermost.
  ancestors(phase) {
    const parent = this.byId.get(phase.parent);
    return parent ? [...this.ancestors(parent), parent] : [];
  }
}
