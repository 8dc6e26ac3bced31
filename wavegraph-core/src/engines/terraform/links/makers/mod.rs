//! Which state makes the thing that another names.
//!
//! The instances of a type are indexed when it is first sought, and each answer is kept, so that many
//! states which seek one name cost little more than one.

mod made;

use std::cell::RefCell;
use std::rc::Rc;

pub(super) use made::{Made, name_text};
use rustc_hash::FxHashMap;
use wavegraph_hcl::Kind;
use wavegraph_source::path;

use super::{Evidence, Link};
use crate::engines::entry::names;
use crate::engines::terraform::nearness::Candidates;
use crate::engines::terraform::shared::is_for_show;
use crate::engines::terraform::state::{ItemId, State};
use crate::engines::terraform::wildcards::Wildcards;

/// A name with fewer known letters and digits than this says nothing about which thing is meant.
const FEWEST_TELLING_LETTERS: usize = 3;

/// What is known of a thing that a state needs. `*` stands for each unknown part of a text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Sought {
    /// The type of the resource that makes it.
    pub(super) type_name: String,
    /// The resource's argument that holds the name.
    pub(super) argument: String,
    pub(super) name: String,
    /// Any `*` in the name is really there, as in a certificate's.
    pub(super) is_name_known: bool,
    /// Other arguments that the resource must agree with if it sets them, such as a resource group.
    pub(super) settings: Vec<(String, String)>,
    pub(super) tags: Vec<(String, String)>,
}

impl Sought {
    /// As reports write it.
    pub(super) fn subject(&self) -> String {
        format!("{}.{}", self.type_name, self.name)
    }
}

pub(super) enum Found<'a> {
    /// The state that seeks it makes it.
    Own(Made<'a>, Evidence),
    /// The nearest states that make it. It is certain if only one thing in the repository has the name.
    Others(Vec<Made<'a>>, Evidence),
    /// Too little is known to tell whether one of these states makes it.
    Unclear(Vec<usize>),
    Nothing,
}

impl Found<'_> {
    /// `template` once for each other state that makes the thing, or once as unresolved.
    pub(super) fn links(&self, template: &Link, is_sure: impl Fn(&Made) -> bool) -> Vec<Link> {
        match self {
            Found::Others(makers, evidence) => {
                let link = |made: &Made| Link {
                    target: Some(made.state.number),
                    maker: Some(made.item),
                    evidence: match evidence {
                        Evidence::Certain => Evidence::certain_if(made.is_certain && is_sure(made)),
                        weaker => weaker.clone(),
                    },
                    ..template.clone()
                };
                makers.iter().map(link).collect()
            }
            Found::Unclear(states) => vec![Link {
                evidence: Evidence::Unresolved(states.clone()),
                ..template.clone()
            }],
            Found::Own(..) | Found::Nothing => Vec::new(),
        }
    }
}

pub(super) struct Makers<'a> {
    resources: FxHashMap<&'a str, Vec<(&'a State, ItemId)>>,
    absent_modules: Vec<(&'a State, ItemId)>,
    /// By type, and the argument that is taken for the name.
    indexes: RefCell<FxHashMap<(String, String), Rc<Index<'a>>>>,
    answers: RefCell<FxHashMap<Sought, Rc<Answer<'a>>>>,
}

/// The instances of one type.
struct Index<'a> {
    all: Vec<Made<'a>>,
    /// These three hold positions in `all`.
    by_name: FxHashMap<String, Vec<usize>>,
    names: Wildcards,
    /// Those whose name says nothing.
    unnamed: Vec<usize>,
}

/// What fits best, whoever asks.
struct Answer<'a> {
    /// One instance for each state.
    makers: Candidates<Made<'a>>,
    states: Vec<&'a State>,
    /// None if they only cannot be ruled out.
    evidence: Option<Evidence>,
}

pub(super) fn is_telling(name: &str) -> bool {
    !name.contains('*') || known_letters(name) >= FEWEST_TELLING_LETTERS
}

pub(super) fn known_letters(name: &str) -> usize {
    name.chars().filter(|it| it.is_alphanumeric()).count()
}

impl<'a> Makers<'a> {
    pub(super) fn new(states: &'a [State]) -> Makers<'a> {
        let mut resources = FxHashMap::<_, Vec<_>>::default();
        let mut absent_modules = Vec::new();
        for state in states {
            for item in state.managed() {
                let declaration = state.outline.declaration(item);
                match declaration.kind {
                    Kind::Resource => resources.entry(declaration.type_name.as_str()).or_default(),
                    _ => &mut absent_modules,
                }
                .push((state, item));
            }
        }
        Makers {
            resources,
            absent_modules,
            indexes: RefCell::default(),
            answers: RefCell::default(),
        }
    }

    pub(super) fn has_resources(&self, type_name: &str) -> bool {
        self.resources.contains_key(type_name)
    }

    pub(super) fn find(&self, user: &State, sought: &Sought) -> Found<'a> {
        let answer = self.answer(sought);
        let Some(evidence) = answer.evidence.clone() else {
            return answer.unclear(user);
        };
        if let Some(own) = answer.makers.at(&user.directory) {
            return Found::Own(own.clone(), evidence);
        }
        let mut nearest = answer.makers.meant_by(user);
        if let Evidence::Guess(_) = evidence {
            let is_namesake =
                |made: &Made| sought.is_name_known && made.name.as_ref() == Some(&sought.name);
            nearest.retain(|made| is_namesake(made) || may_serve(made.state, user));
        }
        match nearest.is_empty() {
            true => answer.unclear(user),
            false => Found::Others(nearest.into_iter().cloned().collect(), evidence),
        }
    }

    fn answer(&self, sought: &Sought) -> Rc<Answer<'a>> {
        let mut answers = self.answers.borrow_mut();
        if let Some(known) = answers.get(sought) {
            return known.clone();
        }
        let index = self.index(sought);
        let (mut fitting, evidence) = index.best(sought);
        fitting.sort_by_key(|made| made.state.number);
        fitting.dedup_by_key(|made| made.state.number);
        let located = fitting.iter().map(|&made| {
            let state: &'a State = made.state;
            (state.directory.as_str(), made.clone())
        });
        let answer = Rc::new(Answer {
            makers: Candidates::new(located),
            states: fitting.iter().map(|made| made.state).collect(),
            evidence,
        });
        answers.insert(sought.clone(), answer.clone());
        answer
    }

    fn index(&self, sought: &Sought) -> Rc<Index<'a>> {
        let key = (sought.type_name.clone(), sought.argument.clone());
        let mut indexes = self.indexes.borrow_mut();
        let index = indexes.entry(key).or_insert_with(|| {
            let mut all = Vec::new();
            let resources = self.resources.get(sought.type_name.as_str());
            for &(state, item) in resources.into_iter().flatten() {
                all.extend(Made::by_resource(state, item, &sought.argument));
            }
            for &(state, call) in &self.absent_modules {
                all.extend(Made::by_module(state, call, sought));
            }
            Rc::new(Index::new(all))
        });
        index.clone()
    }
}

impl<'a> Answer<'a> {
    fn unclear(&self, user: &State) -> Found<'a> {
        let serving = self.states.iter().filter(|it| may_serve(it, user));
        let numbers: Vec<usize> = serving.map(|it| it.number).collect();
        match numbers.is_empty() {
            true => Found::Nothing,
            false => Found::Unclear(numbers),
        }
    }
}

/// Without a name to show it, a state is not taken to use what an example or another environment makes.
fn may_serve(maker: &State, user: &State) -> bool {
    let [theirs, own] = [maker, user].map(|it| names::environment_in(&it.directory));
    let is_sibling = path::parent(&maker.directory) == path::parent(&user.directory);
    theirs.zip(own).is_none_or(|(theirs, own)| theirs == own)
        && (is_sibling || !is_for_show(&maker.directory))
}

impl<'a> Index<'a> {
    fn new(all: Vec<Made<'a>>) -> Index<'a> {
        let mut by_name = FxHashMap::<String, Vec<usize>>::default();
        let mut names = Vec::new();
        let mut unnamed = Vec::new();
        for (position, made) in all.iter().enumerate() {
            match &made.name {
                Some(name) if is_telling(name) => {
                    by_name.entry(name.clone()).or_default().push(position);
                    names.push((name.clone(), position));
                }
                _ => unnamed.push(position),
            }
        }
        Index {
            all,
            by_name,
            names: Wildcards::new(names),
            unnamed,
        }
    }

    /// The instances that fit on the best evidence that any does.
    fn best(&self, sought: &Sought) -> (Vec<&Made<'a>>, Option<Evidence>) {
        let name = sought.name.as_str();
        let is_known = sought.is_name_known;
        if let Some(namesakes) = self.by_name.get(name).filter(|_| is_known) {
            let fitting = self.fitting(namesakes.iter().copied(), sought);
            if !fitting.is_empty() {
                let evidence = self.evidence_of(namesakes, &fitting);
                return (fitting, Some(evidence));
            }
        }
        if is_telling(name) {
            let mut fitting = match is_known {
                true => Vec::new(),
                false => self.fitting(self.names.fitting(name), sought),
            };
            if fitting.is_empty() {
                fitting = self.fitting(self.names.covering(name), sought);
            }
            if !fitting.is_empty() {
                let why = "the parts of the name that are known fit";
                return (fitting, Some(Evidence::Guess(why)));
            }
        }
        let mut possible = match is_known {
            true => self.fitting(self.unnamed.iter().copied(), sought),
            false => self.fitting(0..self.all.len(), sought),
        };
        if possible.iter().any(|made| made.has_a_tag_of(sought)) {
            possible.retain(|made| made.has_a_tag_of(sought));
            return (possible, Some(Evidence::Guess("its tags fit")));
        }
        (possible, None)
    }

    fn fitting(
        &self,
        positions: impl IntoIterator<Item = usize>,
        sought: &Sought,
    ) -> Vec<&Made<'a>> {
        let instances = positions.into_iter().map(|at| &self.all[at]);
        instances.filter(|made| made.may_be(sought)).collect()
    }

    fn evidence_of(&self, namesakes: &[usize], fitting: &[&Made]) -> Evidence {
        if fitting.iter().all(|made| made.is_guess) {
            return Evidence::Guess("it gives this name to a module that is called after the type");
        }
        let state = fitting[0].state.number;
        let mut namesakes = namesakes.iter().map(|&at| &self.all[at]);
        Evidence::certain_if(namesakes.all(|it| it.is_guess || it.state.number == state))
    }
}
