//! Which stored state a directory works on, and whether two are surely one or surely two.

use wavegraph_hcl::{Body, Evaluator, Kind, Library, Value, resolve_path};
use wavegraph_source::{Sources, Span, path};

use super::knowledge::{BackendType, RESOURCES};
use super::settings_files::backend_files;
use super::state::{Backend, Runner, State, body_value};
use super::terragrunt::Unit;

/// What stands for each part of a setting that the code does not tell.
const UNKNOWN: char = '*';

/// One stored state.
#[derive(Clone, Debug)]
pub(crate) struct Identity {
    /// The backend's type. `cloud` and `remote` are one.
    kind: String,
    /// What tells it from the other states in its store.
    key: String,
    /// The bucket, account or database.
    store: Vec<String>,
    /// The settings that choose the server and the account.
    reach: Vec<String>,
    /// Whether the environment or the chosen workspace can change which state it is.
    is_open: bool,
    /// Whether its key is written, be it as an expression whose value is not known.
    pub(crate) is_written: bool,
    /// Where the key is written.
    pub(crate) span: Span,
}

impl Identity {
    /// The states that `state` works on: one, or one for each file of backend settings that it may be given.
    pub(crate) fn all_of(library: &Library, state: &State) -> Vec<Identity> {
        let backend = &state.backend;
        let is_hidden = matches!(&state.runner, Runner::Terragrunt(unit) if hides_backend(library.sources, unit, state));
        let Some(known) = RESOURCES.backend(&backend.type_name).filter(|_| !is_hidden) else {
            return vec![Identity::unknown(state)];
        };
        let files = backend_files(library, state);
        let mut all = Vec::new();
        for file in &files {
            // A file that cannot be read tells nothing. If none can be, the identity below is open.
            if let Ok(body) = library.file(file, Span::NONE) {
                let mut evaluator = Evaluator::new(library.sources, &state.directory);
                let given = body_value(&mut evaluator, &(), &body);
                all.push(Identity::with_file(state, known, file, &given));
            }
        }
        if all.is_empty() {
            let identity = Identity::new(state, &backend.type_name, known, &backend.written);
            all.push(Identity {
                is_open: identity.is_open || !files.is_empty(),
                ..identity
            });
        }
        // A file without a key only adds to those that have one.
        if all.iter().any(Identity::has_key) {
            all.retain(Identity::has_key);
        }
        all
    }

    /// The state that `state` works on when `init` is given `file`, whose settings are `given`.
    fn with_file(state: &State, known: &BackendType, file: &str, given: &Value) -> Identity {
        let written = state.backend.written.entries();
        let merged = Value::object(written.iter().chain(given.entries()).cloned());
        let mut identity = Identity::new(state, &state.backend.type_name, known, &merged);
        // A file above the directory may be meant for another state.
        let sets_key = known.keys.iter().any(|key| !given.at(key).is_null());
        identity.is_open |= sets_key && path::within(&state.directory, file).is_none();
        identity
    }

    /// The states that `state` reads through data sources.
    pub(crate) fn read_by(state: &State) -> Vec<Identity> {
        let mut read = Vec::new();
        for item in state.outline.of_kind(Kind::Data) {
            let data_type = &state.outline.declaration(item).type_name;
            let instances = state.values.instances[item].iter();
            for backend in instances.filter_map(|it| Backend::read_by(data_type, &it.settings)) {
                if let Some(known) = RESOURCES.backend(&backend.type_name) {
                    read.push(Identity::new(
                        state,
                        &backend.type_name,
                        known,
                        &backend.settings,
                    ));
                }
            }
        }
        read
    }

    fn unknown(state: &State) -> Identity {
        Identity {
            kind: state.backend.type_name.to_string(),
            key: UNKNOWN.to_string(),
            store: Vec::new(),
            reach: Vec::new(),
            is_open: true,
            is_written: false,
            span: state.span(),
        }
    }

    fn new(state: &State, kind: &str, known: &BackendType, settings: &Value) -> Identity {
        let has_store = known
            .store_settings()
            .all(|name| setting(settings, name).is_some());
        let keys: Vec<String> = known
            .keys
            .iter()
            .filter_map(|name| setting(settings, name))
            .collect();
        let key = match &known.default_key {
            _ if !keys.is_empty() => keys.join("/"),
            Some(default) if has_store => default.clone(),
            _ => UNKNOWN.to_string(),
        };
        let lacks_server = !known.server.is_empty()
            && known
                .server
                .iter()
                .all(|name| setting(settings, name).is_none());
        let mut spans = known.keys.iter().map(|name| settings.at(name).span());
        Identity {
            kind: if kind == "cloud" { "remote" } else { kind }.to_owned(),
            key: match kind {
                "local" => state_file(state, &key),
                // This backend joins its prefix and the workspace's name as a path.
                "gcs" => key.trim_matches('/').to_owned(),
                _ => key,
            },
            store: known
                .store_settings()
                .map(|it| setting(settings, it).unwrap_or_else(|| UNKNOWN.to_string()))
                .collect(),
            reach: known
                .server
                .iter()
                .chain(&known.reach)
                .map(|it| setting(settings, it).unwrap_or_default())
                .collect(),
            is_open: lacks_server || !settings.at("workspaces.prefix").is_null(),
            is_written: !keys.is_empty() && settings.as_unknown().is_none(),
            span: spans
                .find(|span| *span != Span::NONE)
                .unwrap_or(state.span()),
        }
    }

    /// Whether the code tells anything of its key.
    pub(crate) fn has_key(&self) -> bool {
        self.key != UNKNOWN.to_string()
    }

    /// Its key for reports, without the credentials that an address may hold.
    pub(crate) fn shown(&self) -> String {
        match self.key.as_str() {
            "" => format!("the default {} state", self.kind),
            key => format!("the {} state `{}`", self.kind, super::source::shown(key)),
        }
    }

    /// The file that holds it, if it is a local state.
    pub(crate) fn file(&self) -> Option<&str> {
        (self.kind == "local").then_some(&self.key)
    }

    /// All that decides which state it is, if the code tells all of it. Equal names are one state.
    pub(super) fn full_name(&self) -> Option<Vec<&str>> {
        let parts = [&self.kind, &self.key]
            .into_iter()
            .chain(&self.store)
            .chain(&self.reach);
        let parts: Vec<&str> = parts.map(String::as_str).collect();
        (!self.is_open && !parts.iter().any(|part| part.contains(UNKNOWN))).then_some(parts)
    }

    /// Its key, and the names of its store.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        [&self.key]
            .into_iter()
            .chain(&self.store)
            .map(String::as_str)
    }

    /// Whether it surely differs from `other`, whose settings come from a copy of the same code.
    ///
    /// In such a copy the unknown parts stand for the same values, as long as there are as many.
    pub(crate) fn differs_from_copy(&self, other: &Identity) -> bool {
        self.kind == other.kind
            && self
                .names()
                .zip(other.names())
                .any(|(one, other)| differ_in_copy(one, other))
    }

    /// Whether it has the key of `other`, in a store that is not known to be another.
    pub(crate) fn may_be(&self, other: &Identity) -> bool {
        let mut stores = self.store.iter().zip(&other.store);
        self.kind == other.kind
            && self.has_key()
            && self.key == other.key
            && !stores.any(|(one, other)| cannot_be_equal(one, other))
    }
}

/// A setting's text, with [`UNKNOWN`] for each unknown part. An empty string counts as not set,
/// since that is how people mark a setting that `init` will be given.
fn setting(settings: &Value, name: &str) -> Option<String> {
    let value = settings.at(name);
    if value.is_null() {
        return None;
    }
    Some(value.pattern().into_owned()).filter(|text| !text.is_empty())
}

/// [`Identity::differs_from_copy`] for one name.
fn differ_in_copy(one: &str, other: &str) -> bool {
    let has_same_unknowns = one.matches(UNKNOWN).count() == other.matches(UNKNOWN).count();
    one != other && (has_same_unknowns || cannot_be_equal(one, other))
}

/// Whether no values for their unknown parts make two texts equal.
pub(super) fn cannot_be_equal(one: &str, other: &str) -> bool {
    if !one.contains(UNKNOWN) && !other.contains(UNKNOWN) {
        return one != other;
    }
    let starts_agree = one.starts_with(known_start(other)) || other.starts_with(known_start(one));
    let ends_agree = one.ends_with(known_end(other)) || other.ends_with(known_end(one));
    !(starts_agree && ends_agree)
}

/// The text before the first unknown part.
fn known_start(text: &str) -> &str {
    text.split_once(UNKNOWN).map_or(text, |(start, _)| start)
}

/// The text after the last unknown part.
fn known_end(text: &str) -> &str {
    text.rsplit_once(UNKNOWN).map_or(text, |(_, end)| end)
}

/// A local state's file, from the top of the repository if it lies there.
fn state_file(state: &State, written: &str) -> String {
    let is_relative = !written.starts_with(['/', '~', UNKNOWN]);
    match state.runner {
        // Terragrunt runs each unit in a cache of its own, so `..` leads to no shared place.
        Runner::Terragrunt(_) if is_relative => {
            path::child(&state.directory, &format!(".terragrunt-cache/{written}"))
        }
        _ if written.starts_with(UNKNOWN) => written.to_owned(),
        _ => match resolve_path(&state.directory, written) {
            Some(inside) => inside,
            None if is_relative => path::child(&state.directory, written),
            None => written.to_owned(),
        },
    }
}

/// Whether a unit has backend settings that `state.backend` lacks.
fn hides_backend(sources: &Sources, unit: &Unit, state: &State) -> bool {
    let may_be_in_unread_code = !state.is_read_in_full() && state.backend.span == Span::NONE;
    let has_unread_remote_state =
        !state.backend.is_terragrunts && unit.bodies().any(|(_, body)| sets_remote_state(body));
    may_be_in_unread_code
        || has_unread_remote_state
        || unit
            .bodies()
            .any(|(file, _)| passes_backend_settings(sources, file))
}

fn sets_remote_state(body: &Body) -> bool {
    body.blocks_named("remote_state").next().is_some() || body.attribute("remote_state").is_some()
}

fn passes_backend_settings(sources: &Sources, file: &str) -> bool {
    sources
        .file(file)
        .is_ok_and(|file| file.text.contains("-backend-config"))
}
