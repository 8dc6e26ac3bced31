//! Which instances each one comes after, and which of them are judged as one state.

use rustc_hash::FxHashMap;
use wavegraph_graph::digraph::Digraph;
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Span, path};

use super::instances::Instance;
use super::references::{InStack, Kind, Reference, Target};

/// That an instance comes after the one with this number.
pub(super) struct After {
    pub(super) earlier: usize,
    pub(super) is_certain: bool,
    pub(super) span: Span,
}

/// By instance.
pub(super) struct Order {
    pub(super) after: Vec<Vec<After>>,
    /// The references that could not be followed.
    pub(super) unresolved: Vec<Vec<Problem>>,
}

struct Index<'a> {
    instances: &'a [Instance<'a>],
    /// By the project's directory of stacks, the stack and the name.
    by_stack: FxHashMap<[&'a str; 3], usize>,
    by_context: FxHashMap<(&'a str, &'a str, [String; 4]), usize>,
    /// Those that are deployed, by stack and directory.
    by_code: FxHashMap<[&'a str; 2], Vec<usize>>,
}

impl Order {
    pub(super) fn of(instances: &[Instance]) -> Order {
        let index = Index::of(instances);
        let mut order = Order {
            after: Vec::new(),
            unresolved: Vec::new(),
        };
        for (number, instance) in instances.iter().enumerate() {
            let (mut after, mut unresolved) = (Vec::new(), Vec::new());
            if instance.is_deployed() {
                for reference in instance.references() {
                    let doubt = index.follow(number, &reference, &mut after);
                    unresolved.extend(doubt.map(|it| Problem::unread(it, reference.span)));
                }
            }
            order.after.push(after);
            order.unresolved.push(unresolved);
        }
        order
    }

    /// The pairs of a later instance and an earlier one.
    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        let by_instance = self.after.iter().enumerate();
        by_instance.flat_map(|(later, all)| all.iter().map(move |it| (later, it.earlier)))
    }

    /// With an edge from each instance to those that come before it.
    pub(super) fn digraph(&self) -> Digraph {
        Digraph::new(self.after.len(), self.pairs())
    }

    /// The name of each instance's state. The instances of one directory are one state, unless that would
    /// make a loop, as when another component has to come between two of them.
    pub(super) fn state_names(&self, instances: &[Instance]) -> Vec<String> {
        let mut firsts = FxHashMap::default();
        let mut first_of = Vec::new();
        let mut sizes = vec![0; instances.len()];
        for (number, instance) in instances.iter().enumerate() {
            let first = *firsts.entry(&instance.directory).or_insert(number);
            first_of.push(first);
            sizes[first] += usize::from(instance.is_deployed());
        }
        let joined = self
            .pairs()
            .map(|(later, earlier)| (first_of[later], first_of[earlier]));
        let mut is_in_loop = vec![false; instances.len()];
        for digraph in [Digraph::new(instances.len(), joined), self.digraph()] {
            for member in digraph
                .groups()
                .into_iter()
                .filter(|it| it.len() > 1)
                .flatten()
            {
                is_in_loop[first_of[member]] = true;
            }
        }
        let name = |(it, first): (&Instance, usize)| match is_in_loop[first] && sizes[first] > 1 {
            true => path::child(
                &it.directory,
                &format!("{}@{}", it.name, it.stack).replace('/', "-"),
            ),
            false => it.directory.clone(),
        };
        instances.iter().zip(first_of).map(name).collect()
    }
}

impl<'a> Index<'a> {
    fn of(instances: &'a [Instance<'a>]) -> Index<'a> {
        let mut index = Index {
            instances,
            by_stack: FxHashMap::default(),
            by_context: FxHashMap::default(),
            by_code: FxHashMap::default(),
        };
        // Several manifests may make up one stack, and one may deploy what the others only import.
        let (deployed, others): (Vec<_>, Vec<_>) = instances
            .iter()
            .enumerate()
            .partition(|it| it.1.is_deployed());
        for &(number, it) in others.iter().chain(&deployed) {
            let project = it.project.stacks.as_str();
            index
                .by_stack
                .insert([project, &it.stack, &it.name], number);
            index
                .by_context
                .insert((project, &it.name, it.context()), number);
        }
        for (number, it) in deployed {
            index
                .by_code
                .entry([&it.stack, &it.directory])
                .or_default()
                .push(number);
        }
        index
    }

    fn find(&self, user: &Instance, target: &Target) -> Option<usize> {
        let (project, name) = (user.project.stacks.as_str(), target.component.as_str());
        match &target.stack {
            InStack::Named(stack) => self.by_stack.get(&[project, stack, name]).copied(),
            InStack::With(context) => self
                .by_context
                .get(&(project, name, context.clone()))
                .copied(),
        }
    }

    /// Adds to `after` what `reference` leads to, and returns what stays in doubt.
    fn follow(&self, user: usize, reference: &Reference, after: &mut Vec<After>) -> Option<String> {
        let (own, kind) = (&self.instances[user], reference.kind);
        let Some(target) = &reference.target else {
            return Some("which component it needs here is computed".into());
        };
        let mut add = |earlier, is_certain| {
            after.extend((earlier != user).then_some(After {
                earlier,
                is_certain,
                span: reference.span,
            }));
        };
        let found = self.find(own, target);
        let name = &target.component;
        let flaw = match found.map(|it| (it, &self.instances[it])) {
            Some((earlier, it)) if it.is_deployed() => {
                add(earlier, matches!(kind, Kind::Declared | Kind::Read));
                return match kind {
                    Kind::Placeholder => Some(format!(
                        "Atmos does not fill in `${{…}}`; it is taken for an output of {name}"
                    )),
                    Kind::Read if earlier == user => Some("it reads an output of its own".into()),
                    _ => None,
                };
            }
            Some((_, it)) if !it.is_abstract && kind == Kind::Declared => return None,
            Some((_, it)) if !it.is_abstract => "is disabled",
            Some(_) => "is abstract",
            None => "is no Terraform component that was read",
        };
        let stack = match &target.stack {
            InStack::Named(stack) => stack.clone(),
            InStack::With(context) => {
                Vec::from_iter(context.iter().filter(|it| !it.is_empty()).cloned()).join("-")
            }
        };
        // The name of a component's code is easily taken for that of its instances.
        let code = path::join(&own.project.components, name).unwrap_or_default();
        if found.is_none_or(|it| self.instances[it].is_abstract) {
            for &earlier in self
                .by_code
                .get(&[stack.as_str(), code.as_str()])
                .into_iter()
                .flatten()
            {
                add(earlier, false);
            }
        }
        Some(format!(
            "it needs {name}, which in the stack {stack} {flaw}"
        ))
    }
}
