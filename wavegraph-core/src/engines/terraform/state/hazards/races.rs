//! Blocks that name a resource of their own state, and do not wait for it.
//!
//! Names are matched by a hash join on type and name. Only a match starts a search of what waits for what.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::events::PhaseIndex;
use wavegraph_graph::matches_pattern;
use wavegraph_hcl::{Kind, KnownAt, Value, limits};
use wavegraph_source::Span;

use super::HAZARDS;
use super::lookups::settings_agree;
use crate::engines::Assembly;
use crate::engines::terraform::knowledge::RESOURCES;
use crate::engines::terraform::state::evaluate::Instance;
use crate::engines::terraform::state::settings::name_in_absent;
use crate::engines::terraform::state::{ItemId, State};

/// `user` fails unless `maker` happens to be done first.
#[derive(Clone, Debug)]
pub(crate) struct Race {
    /// A resource, or a data source that is read during the apply.
    pub(crate) user: ItemId,
    pub(crate) maker: ItemId,
    /// The first name that they share, with `*` for what is unknown here.
    pub(crate) name: String,
    /// The argument that holds it.
    pub(crate) span: Span,
    /// The maker waits for the user, and so always comes too late.
    pub(crate) is_loop: bool,
    /// Something slow that only the user waits for, so that the maker is taken to be in time.
    delay: Option<ItemId>,
}

/// At most one for each pair of blocks.
#[derive(Debug, Default)]
pub(crate) struct Races {
    pub(crate) open: Vec<Race>,
    /// Those with a `delay`, which are assumptions instead of faults.
    delayed: Vec<Race>,
    /// The block at which the search passed its limit.
    stopped_at: Option<ItemId>,
}

/// An instance that makes something with a name.
struct Made<'a> {
    item: ItemId,
    instance: &'a Instance,
    name: &'a Value,
}

/// An argument that names resources of one type.
#[derive(Clone, Copy)]
struct Naming {
    argument: &'static str,
    made_type: &'static str,
}

struct Finder<'a> {
    state: &'a State,
    /// By type, then by name.
    made: FxHashMap<&'a str, FxHashMap<String, Vec<Made<'a>>>>,
    /// For each user and maker that share a name, their race if they have one.
    pairs: IndexMap<(ItemId, ItemId), Option<Race>>,
    steps: usize,
}

impl State {
    pub(crate) fn races(&self) -> &Races {
        self.values.races.get_or_init(|| self.find_races())
    }

    /// Records the races that are let pass, and a search that was cut short.
    pub(crate) fn record_unreported_races(&self, assembly: &mut Assembly, phase: PhaseIndex) {
        let (outline, races) = (&self.outline, self.races());
        for race in &races.delayed {
            let Some(delay) = race.delay else { continue };
            let [user, maker, delay] = [race.user, race.maker, delay].map(|it| outline.address(it));
            let reason = format!(
                "{user} does not wait for {maker}, which is taken to be done before {delay}"
            );
            assembly.graph.doubt(phase, reason, race.span);
        }
        if let Some(item) = races.stopped_at {
            let reason = format!(
                "the search for blocks that name each other takes more than {} steps, the limit",
                limits::ORDER_STEPS
            );
            assembly.blind_spot(phase, reason, outline.declaration(item).header);
        }
    }

    fn find_races(&self) -> Races {
        let mut finder = Finder {
            state: self,
            made: FxHashMap::default(),
            pairs: IndexMap::new(),
            steps: 0,
        };
        self.managed().for_each(|item| finder.add_made(item));
        let mut by_type = FxHashMap::default();
        let mut races = Races::default();
        if finder.made.is_empty() {
            return races;
        }
        for item in 0..self.outline.items.len() {
            let declaration = self.outline.declaration(item);
            let namings = by_type
                .entry((declaration.kind, declaration.type_name.as_str()))
                .or_insert_with(|| namings(declaration.kind, &declaration.type_name));
            for &naming in namings.iter() {
                finder.add_user(item, naming);
            }
            if finder.steps > limits::ORDER_STEPS {
                races.stopped_at = Some(item);
                break;
            }
        }
        let all = finder.pairs.into_values().flatten();
        (races.open, races.delayed) = all.partition(|race| race.delay.is_none());
        races
    }
}

/// The arguments with which blocks of this kind and type name other resources.
fn namings(kind: Kind, type_name: &str) -> Vec<Naming> {
    let mut namings = Vec::new();
    match kind {
        Kind::Data => {
            let found = RESOURCES
                .lookup(type_name)
                .filter(|(made_type, _)| *made_type == type_name);
            namings.extend(found.map(|(made_type, argument)| Naming {
                argument,
                made_type,
            }));
        }
        Kind::Resource => {
            for (made_type, referent) in &HAZARDS.types {
                let users = referent
                    .named_by
                    .iter()
                    .filter(|(user, _)| matches_pattern(user, type_name));
                namings.extend(users.map(|(_, argument)| Naming {
                    argument,
                    made_type,
                }));
            }
        }
        _ => {}
    }
    namings
}

impl<'a> Finder<'a> {
    fn add_made(&mut self, item: ItemId) {
        let state = self.state;
        let type_name = state.outline.declaration(item).type_name.as_str();
        for instance in &state.values.instances[item] {
            let settings = &instance.settings;
            if let Some(absent) = state.outline.absent(item) {
                let is_on = settings
                    .get("create")
                    .is_none_or(|it| it.to_bool() == Some(true));
                for made_type in absent
                    .known
                    .iter()
                    .filter(|_| is_on)
                    .flat_map(|it| it.makes.keys())
                {
                    self.add_name(
                        made_type,
                        item,
                        instance,
                        name_in_absent(absent, made_type, settings),
                    );
                }
            } else if let Some(argument) = HAZARDS.name_argument(type_name) {
                self.add_name(type_name, item, instance, Some(settings.at(argument)));
            }
        }
    }

    fn add_name(
        &mut self,
        made_type: &'a str,
        item: ItemId,
        instance: &'a Instance,
        name: Option<&'a Value>,
    ) {
        if let Some(name) = name.filter(|name| !name.is_null()) {
            let by_name = self.made.entry(made_type).or_default();
            let alike = by_name.entry(name.pattern().into_owned()).or_default();
            alike.push(Made {
                item,
                instance,
                name,
            });
        }
    }

    fn add_user(&mut self, user: ItemId, naming: Naming) {
        let state = self.state;
        let is_lookup = state.outline.declaration(user).kind == Kind::Data;
        for instance in &state.values.instances[user] {
            // A lookup that is not deferred fails the plan, which is a hazard.
            let is_applied = !is_lookup || instance.deferral == KnownAt::Apply;
            if !instance.is_certain || instance.is_imported || !is_applied {
                continue;
            }
            let written = instance.settings.at(naming.argument);
            for name in written.as_items().unwrap_or(std::slice::from_ref(written)) {
                if self.steps <= limits::ORDER_STEPS
                    && let Some(maker) = self.only_maker(user, instance, naming, name)
                    && !self.pairs.contains_key(&(user, maker))
                {
                    let race = self.race(user, maker, naming, name);
                    self.pairs.insert((user, maker), race);
                }
            }
        }
    }

    /// The one block that `name` can mean, if that surely has yet to create it.
    fn only_maker(
        &mut self,
        user: ItemId,
        instance: &Instance,
        naming: Naming,
        name: &Value,
    ) -> Option<ItemId> {
        let state = self.state;
        let alike = self
            .made
            .get(naming.made_type)?
            .get(name.pattern().as_ref())?;
        self.steps += alike.len();
        let is_lookup = state.outline.declaration(user).kind == Kind::Data;
        let provider = state.provider_settings(user);
        let mut meant = alike.iter().filter(|made| {
            let (own, theirs) = (&instance.settings, &made.instance.settings);
            made.name.is_same(name)
                && state.have_one_provider_block(made.item, user)
                && in_one_scope(own, theirs, &provider)
                && (!is_lookup || settings_agree(own, name, theirs))
        });
        let made = meant.next().filter(|_| meant.next().is_none())?;
        let is_new = made.instance.is_certain && !made.instance.is_imported;
        (is_new && made.item != user).then_some(made.item)
    }

    /// `None` if `user` waits for `maker`.
    fn race(&mut self, user: ItemId, maker: ItemId, naming: Naming, name: &Value) -> Option<Race> {
        let state = self.state;
        let outline = &state.outline;
        let mut slow = Vec::new();
        for item in outline.upstream(user, |_| true) {
            self.steps += 1 + outline.items[item].needs.len();
            if item == maker {
                return None;
            }
            if self.is_slow(item) {
                slow.push(item);
            }
        }
        let before_maker: FxHashSet<ItemId> = outline.upstream(maker, |_| true).collect();
        self.steps += before_maker.len();
        let is_loop = before_maker.contains(&user) && outline.waits_for(maker, user);
        // A server takes minutes itself, so only a pause that someone has put there counts against it.
        let outlasts_maker = |&item: &ItemId| state.is_pause(item) || !state.is_server(maker);
        slow.retain(|item| !is_loop && !before_maker.contains(item) && outlasts_maker(item));
        let declaration = outline.declaration(user);
        Some(Race {
            user,
            maker,
            name: name.pattern().into_owned(),
            span: declaration
                .body
                .expr(naming.argument)
                .map_or(declaration.header, |it| it.span),
            is_loop,
            delay: slow.first().copied(),
        })
    }

    /// Whether `item` takes long to create: a server, a sleep or a script.
    fn is_slow(&self, item: ItemId) -> bool {
        let state = self.state;
        let declaration = state.outline.declaration(item);
        let takes_time = || {
            declaration.body.expr("create_duration").is_some()
                || declaration
                    .body
                    .blocks_named("provisioner")
                    .next()
                    .is_some()
        };
        state.outline.is_managed(item)
            && !state.values.instances[item].is_empty()
            && (state.is_server(item) || state.is_pause(item) && takes_time())
    }
}

/// Whether nothing puts the two in different projects, regions or resource groups. One that does not
/// say takes its provider's.
fn in_one_scope(one: &Value, other: &Value, provider: &Value) -> bool {
    HAZARDS.scopes.iter().all(|scope| {
        let [one, other] = [one, other].map(|settings| match settings.at(scope) {
            Value::Null => provider.at(scope),
            own => own,
        });
        one.is_null() || other.is_null() || one.is_same(other)
    })
}
