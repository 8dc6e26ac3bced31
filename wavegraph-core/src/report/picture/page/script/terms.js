// What each word of the page means. Tooltips and the glossary both come from here.

const TERMS = {
  phase:
    "Something that is applied as a whole: an Application, a Kustomization, a Helm release, a Terraform state or a script.",
  environment: "One cluster or one set of inputs, which is judged on its own.",
  "come up": "Become ready when everything is applied from nothing, as for a new cluster or after a disaster.",
  cause: "One thing to mend. Findings that one change would mend have one cause.",
  finding: "Something that would go wrong, in one phase.",
  "hold up": "Keep from coming up, directly or through other phases.",
  round: "The phases that the engines let start together. A round follows the one to its left.",
  wave: "The phases that could start together if each waited only for what it needs.",
  "sync wave": "The number by which Argo CD orders what it applies, the lowest first.",
  need: "Something that must exist before a phase can come up, such as a CRD, a namespace or a Secret.",
  provides: "What a phase brings into being, which others may need.",
  loop: "Waits that lead back to where they began, so that none of them ever ends.",
  "critical path": "The longest chain of the plan. Nothing can come up in fewer waves.",
  unknown: "What was not read may need or provide anything.",
};

// What a card's badge can say, the gravest first.
const STATUSES = {
  blocked: "Never comes up, whatever the timing.",
  "held up": "Does not come up, because it waits behind a blocked phase.",
  race: "Comes up only if what it needs arrives before its retries run out.",
  silent: "Reports success, but something is dropped or bypassed.",
  fragile: "Comes up, but breaks on replacement, recovery or teardown.",
  heals: "Fails at first, and keeps retrying until what it needs is there.",
  manual: "Waits for a person, by design.",
  unread: "Some of it could not be read, such as a chart that is not in the repository.",
  proposed: "Does not exist yet. The plan adds it to break a loop.",
  fine: "Was read in full, and nothing worse than advice was found.",
};

const OTHER_TAGS = {
  advice: "A matter of policy, or worth knowing. It holds nothing up.",
  likely: "The finding rests on a guess, which its notes give.",
  suspect: "Nothing provides it, and that looks like a mistake.",
  "in hand": "It comes from outside the repository by design. Have it ready before you start.",
};

const KINDS = {
  Application: "An Argo CD Application.",
  ApplicationSet: "An Argo CD ApplicationSet, which makes Applications.",
  Kustomization: "A Flux Kustomization, which applies a directory.",
  ResourceSet: "A Flux operator ResourceSet.",
  HelmRelease: "A Helm release, whoever installs it.",
  CrdSet: "Custom resource definitions, applied on their own.",
  TerraformState: "A Terraform or OpenTofu root module, or a Terragrunt unit.",
  Terraform: "A tofu-controller object, which runs Terraform in the cluster.",
  Manifests: "Manifests that a person applies to start an engine.",
  Script: "Commands of a script, a task, a playbook or a page of instructions.",
  Manual: "A step that a person takes.",
};

// By the class of an arrow.
const ARROWS = {
  enforced: { label: "enforced", tip: "The engine makes the second phase wait for the first." },
  creates: { label: "creates", tip: "The first phase applies the object that declares the second." },
  unenforced: {
    label: "needed, not enforced",
    tip: "The second phase needs the first, but nothing makes it wait. It works by luck or by retries, if at all.",
  },
  needed: {
    label: "needed",
    tip: "The second phase needs the first, and whoever applies or bootstraps them keeps that order.",
  },
  cycle: { label: "loop", tip: TERMS.loop },
  critical: { label: "critical path", tip: TERMS["critical path"] },
  changed: { label: "changed", tip: "A wait that the fix adds or drops." },
};

const VIEWS = {
  today: { label: "Today", tip: "The order that the engines enforce as the repository stands." },
  planned: { label: "Planned", tip: "The order that the needs call for, whatever is declared." },
  fixed: { label: "Fixed", tip: "The order that the engines would enforce after `wavegraph fix --fresh`." },
  compare: { label: "Compare", tip: "Today's order above the fixed one, with what changes." },
};

const GLOSSARY = { ...TERMS, ...STATUSES, ...OTHER_TAGS, ...KINDS };

// How the terms are inflected in a verdict.
const VERDICT_WORDS = {
  "come up": /comes? up/,
  "hold up": /holds? up/,
  cause: /causes?/,
  phase: /phases?/,
  need: /needs?/,
  race: /bad timing/,
  unread: /not (?:be )?read/,
};

function term(name, text = name) {
  return html("span", { class: "term", "data-tip": GLOSSARY[name] }, text);
}

function withTerms(sentence) {
  const patterns = Object.values(VERDICT_WORDS).map((pattern) => pattern.source);
  const pieces = sentence.split(new RegExp(`\\b(${patterns.join("|")})\\b`));
  const nameOf = (words) => Object.keys(VERDICT_WORDS).find((name) => VERDICT_WORDS[name].test(words));
  return pieces.map((piece, index) => (index % 2 ? term(nameOf(piece), piece) : piece));
}

// Backticks mark code, in wavegraph's sentences as in those above.
function withCode(text) {
  return text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? html("code", {}, piece) : piece));
}
