// A picture's JSON, indexed, and the questions that the page asks of it.

const OUTCOMES = ["blocked", "race", "silent", "fragile", "heals", "manual", "advice"];
const worstOf = (verdicts) => OUTCOMES.find((outcome) => verdicts.includes(outcome));

class Model {
  constructor(picture) {
    Object.assign(this, picture);
    this.byId = new Map(this.phases.map((phase) => [phase.id, phase]));
    this.children = Map.groupBy(this.phases, (phase) => phase.parent);
    this.leaving = Map.groupBy(this.edges, (edge) => edge.from);
    this.arriving = Map.groupBy(this.edges, (edge) => edge.to);
    this.findingsOf = Map.groupBy(this.findings, (finding) => finding.phase);
    for (const phase of this.phases) {
      const resources = [...phase.needs, ...phase.provides].map((entry) => entry.resource);
      phase.label = `${phase.kind} ${phase.name}`.toLowerCase();
      phase.words = [phase.label, phase.id, ...resources].join("\n").toLowerCase();
    }
  }

  // Every phase that needs `id`, waits for it or is created by it, directly or through others.
  impact(id) {
    const reached = new Set([id]);
    for (const current of reached) for (const edge of this.leaving.get(current) ?? []) reached.add(edge.to);
    reached.delete(id);
    return [...reached];
  }

  // For each phase, the one whose card stands for it: itself, or its outermost collapsed ancestor.
  standIns(collapsed) {
    const standIn = new Map(this.phases.filter((phase) => !this.byId.has(phase.parent)).map(({ id }) => [id, id]));
    for (const [id, shown] of standIn) {
      for (const child of this.children.get(id) ?? []) standIn.set(child.id, collapsed.has(shown) ? shown : child.id);
    }
    return standIn;
  }

  // The parents of nothing but leaves; top-level ones only if there are no others.
  lowestParents() {
    const isLeaf = (phase) => !this.children.has(phase.id);
    const lowest = this.phases.filter((phase) => this.children.get(phase.id)?.every(isLeaf));
    const inner = lowest.filter((phase) => phase.parent);
    return (inner.length ? inner : lowest).map((phase) => phase.id);
  }

  // Phases that match by name come before those that match by a resource.
  search(query) {
    const terms = query.toLowerCase().split(/\s+/).filter(Boolean);
    const holds = (text) => terms.every((term) => text.includes(term));
    const rank = (phase) => (phase.name.toLowerCase() === query.toLowerCase() ? 0 : holds(phase.label) ? 1 : 2);
    return terms.length ? this.phases.filter((phase) => holds(phase.words)).sort((a, b) => rank(a) - rank(b)) : [];
  }
}
