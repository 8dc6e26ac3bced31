//! States that read another's outputs.
//!
//! Backends are often completed by `init`, so an address may lead nowhere although its state is here.
//! The outputs that are read then tell which state it is.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use wavegraph_hcl::Kind;
use wavegraph_source::path;

use super::outputs::outputs_read;
use super::{Evidence, Link, LinkKind};
use crate::engines::terraform::addresses::{Addresses, Read, is_telling};
use crate::engines::terraform::identity::cannot_be_equal;
use crate::engines::terraform::nearness::Candidates;
use crate::engines::terraform::state::{ItemId, State};

pub(super) struct Reads<'a> {
    states: &'a [State],
    addresses: Addresses,
    /// The states whose code does not say where they are kept, by each of their outputs.
    unplaced: OnceCell<FxHashMap<&'a str, Vec<&'a State>>>,
}

impl<'a> Reads<'a> {
    pub(super) fn new(states: &'a [State]) -> Reads<'a> {
        Reads {
            states,
            addresses: Addresses::of(states),
            unplaced: OnceCell::new(),
        }
    }

    pub(super) fn links(&self, state: &State) -> Vec<Link> {
        let mut links = Vec::new();
        let outputs = OnceCell::new();
        for read in self.addresses.reads(state) {
            let header = state.outline.declaration(read.item).header;
            let template = Link {
                reader: Some(read.item),
                ..Link::new(LinkKind::Read, None, read.address.clone(), header)
            };
            let mut targets = read.targets.clone();
            let mut evidence = Evidence::certain_if(read.is_exact);
            if targets.is_empty() && !read.has_too_many {
                let outputs = outputs.get_or_init(|| outputs_by_reader(state));
                let wanted = outputs.get(&read.item).map_or(&[][..], Vec::as_slice);
                targets = self.by_outputs(state, &read, wanted);
                evidence = Evidence::Guess("it has every output that is read");
            }
            if targets.is_empty() {
                links.push(without_target(template, &read));
                continue;
            }
            targets.retain(|&target| target != state.number);
            for target in targets {
                let link = Link {
                    target: Some(target),
                    evidence: evidence.clone(),
                    ..template.clone()
                };
                links.push(link.of_block_that(read.is_certain));
            }
        }
        links
    }

    /// The nearest states that have all the `wanted` outputs, and may be kept where `read` looks.
    fn by_outputs(&self, reader: &State, read: &Read, wanted: &[&str]) -> Vec<usize> {
        let unplaced = self.unplaced.get_or_init(|| unplaced(self.states));
        let holders = wanted.first().and_then(|output| unplaced.get(output));
        let fits = |state: &&&State| {
            let root = state.outline.root();
            let mut outputs = wanted.iter();
            outputs.all(|output| root.find(Kind::Output, "", output).is_some())
                && may_be_at(state, &read.address)
        };
        let fitting = holders.into_iter().flatten().filter(fits);
        let candidates = Candidates::new(fitting.map(|it| (it.directory.as_str(), it.number)));
        match candidates.at(&reader.directory) {
            Some(&own) => vec![own],
            None => candidates.meant_by(reader).into_iter().copied().collect(),
        }
    }
}

/// A state that is surely not here is a prerequisite.
fn without_target(link: Link, read: &Read) -> Link {
    match read.has_too_many || read.address.contains('*') {
        true => Link {
            evidence: Evidence::Unresolved(Vec::new()),
            ..link
        },
        false => link,
    }
}

fn outputs_by_reader(state: &State) -> FxHashMap<ItemId, Vec<&str>> {
    let mut outputs = FxHashMap::<_, Vec<_>>::default();
    for read in outputs_read(state) {
        outputs.entry(read.reader).or_default().push(read.output);
    }
    outputs
}

fn unplaced(states: &[State]) -> FxHashMap<&str, Vec<&State>> {
    let mut by_output = FxHashMap::<_, Vec<_>>::default();
    for state in states {
        if has_no_backend(state) || !is_telling(&state.backend.address(&state.directory)) {
            for output in state.outline.root().of_kind(Kind::Output) {
                let holders = by_output.entry(output.name.as_str()).or_default();
                holders.push(state);
            }
        }
    }
    by_output
}

/// A pipeline may add one, and so may whoever has first applied the state that makes the bucket.
fn has_no_backend(state: &State) -> bool {
    state.backend.type_name == "local" && state.backend.settings.is_null()
}

/// An address that names its state must name this one's directory, without a number such as that of `1-network`.
fn may_be_at(state: &State, address: &str) -> bool {
    let is_no_letter = |letter: char| !letter.is_alphabetic();
    let mut own_words = path::file_name(&state.directory).split(is_no_letter);
    let is_named = own_words.any(|own| {
        !["", "terraform", "tf"].contains(&own) && address.split(is_no_letter).any(|it| it == own)
    });
    let own_address = state.backend.address(&state.directory);
    let backend_fits = match has_no_backend(state) {
        true => !address.starts_with("file:") || address.contains('*'),
        false => !cannot_be_equal(&own_address, address),
    };
    backend_fits && (is_named || !is_telling(address))
}
