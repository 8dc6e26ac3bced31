// Reads what `pack.rs` and `impacts.rs` wrote.

// Equal values come out as one object, so nothing may change them.
function unpack([root, table]) {
  const values = [];
  for (const entry of table) {
    if (Array.isArray(entry)) {
      values.push(entry.map((place) => values[place]));
    } else if (entry?.r) {
      const [keys, ...fields] = entry.r.map((place) => values[place]);
      values.push(Object.fromEntries(keys.map((key, index) => [key, fields[index]])));
    } else {
      values.push(entry);
    }
  }
  return values[root];
}

const DATA = unpack(JSON.parse(byId("data").textContent));

// The answers of `wavegraph impact`.
class Impacts {
  constructor(list) {
    this.list = list;
    this.byId = new Map(list.map((entry) => [entry.id, entry]));
  }

  // The phases that cannot come up without one, and by reason those that wait for it directly.
  // Nothing if the platform was too large to work that out.
  of(id) {
    const impact = this.byId.get(id)?.impact;
    if (!impact) return undefined;
    return {
      stuck: this.#phases(impact.stuck),
      direct: impact.direct.map(([reason, runs]) => ({ reason, phases: this.#phases(runs) })),
    };
  }

  #phases(runs) {
    const lengths = runs ? runs.split(" ").map(Number) : [];
    const phases = [];
    let end = 0;
    for (let index = 0; index < lengths.length; index += 2) {
      const start = end + lengths[index];
      end = start + lengths[index + 1];
      phases.push(...this.list.slice(start, end));
    }
    return phases;
  }
}
