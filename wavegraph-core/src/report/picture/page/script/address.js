// The page's state, which the address holds after its `#`, so that links, reload and Back work.

const DEFAULT_STATE = {
  // The name of the environment.
  env: "",
  view: "today",
  // The id of the selected phase.
  phase: "",
  // The order that the panel describes while two are compared.
  side: "today",
  // The resource that was looked up in the selected phase.
  resource: "",
  // What the filters hide, each as `group:value`.
  hide: [],
  fold: "releases",
  // The ids of the cards that are opened or closed against what `fold` says.
  flip: [],
  // The picture's point at the top left of the pane and its scale, as `x,y,scale`.
  at: "",
};

function readAddress() {
  const query = new URLSearchParams(location.hash.slice(1));
  const state = {};
  for (const [key, usual] of Object.entries(DEFAULT_STATE)) {
    state[key] = Array.isArray(usual) ? query.getAll(key) : (query.get(key) ?? usual);
  }
  return state;
}

function addressOf(state) {
  const query = new URLSearchParams();
  for (const [key, usual] of Object.entries(DEFAULT_STATE)) {
    for (const value of [state[key]].flat()) {
      if (value !== usual) query.append(key, value);
    }
  }
  // These are harmless in an address, and ids read better with them.
  return `#${query.toString().replace(/%2F|%3A|%2C/g, decodeURIComponent)}`;
}

// Back returns from a step, and passes over other changes.
function writeAddress(state, { isStep }) {
  try {
    history[isStep ? "pushState" : "replaceState"]({ isOwn: true }, "", addressOf(state));
  } catch {
    // A frame without an address of its own refuses, as in a notebook. The page works without one.
  }
}

// Whether this window wrote the address, rather than a window of some other size.
const isOwnAddress = () => Boolean(history.state?.isOwn);

const toggled = (list, item) => (list.includes(item) ? list.filter((it) => it !== item) : [...list, item]);
