//! One chart's own files, read and parsed once for all the releases that use it.
//!
//! Its counterpart is Helm's `pkg/chart/v2/loader/load.go`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;
use wavegraph_gotemplate::{self as gotemplate, Program, Source, Text, Unknowns};
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Node, ReadError, SourceFile, Sources, Span, path, yaml};

use super::ignore::Rules;
use super::limits::Allowance;
use super::metadata::Metadata;
use super::schema::{self, Shape};
use super::values;
use crate::remote::archive;

type Loaded = Result<Arc<Chart>, Problem>;

/// Loaded charts and their parsed templates.
#[derive(Default)]
pub struct Cache(Mutex<FxHashMap<Place, Arc<OnceLock<Loaded>>>>);

/// Where a chart lies.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Place {
    /// Its directory or archive.
    pub(super) path: String,
    /// Nobody edits it, so what it renders is put down to the user's values and not to its files.
    pub(super) packaged: bool,
}

impl Cache {
    /// A problem that concerns no file of the chart has no span.
    pub(super) fn load(&self, sources: &Sources, place: &Place) -> Loaded {
        let slot = self
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(place.clone())
            .or_default()
            .clone();
        slot.get_or_init(|| Chart::load(sources, place).map(Arc::new))
            .clone()
    }
}

pub(super) struct Chart {
    /// Its directory, in a mounted tree if it came from an archive.
    pub(super) place: Place,
    pub(super) metadata: Metadata,
    pub(super) values: Node,
    pub(super) templates: Vec<TemplateFile>,
    /// `.Files`: each name in the chart, and its path in `Sources`.
    pub(super) files: Arc<BTreeMap<String, String>>,
    /// What lies in `charts/`.
    pub(super) subcharts: Vec<Place>,
    /// The size of its archive's content, if it came from one in the sources.
    pub(super) unpacked_bytes: usize,
}

pub(super) struct TemplateFile {
    pub(super) name: String,
    pub(super) path: String,
    pub(super) program: gotemplate::Result<Program>,
}

impl TemplateFile {
    pub(super) fn words(&self) -> usize {
        self.program.as_ref().map_or(0, |program| program.words)
    }
}

impl Chart {
    fn load(sources: &Sources, place: &Place) -> Result<Chart, Problem> {
        let (place, unpacked_bytes) = match sources
            .resolve(&place.path)
            .map_err(unreadable(sources, &place.path))?
        {
            (_, true) => (place.clone(), 0),
            (_, false) => {
                let (path, bytes) = archive::mount_file(sources, &place.path)?;
                (
                    Place {
                        path,
                        packaged: true,
                    },
                    bytes,
                )
            }
        };
        let reader = Reader {
            sources,
            place: &place,
        };
        let requirements = reader
            .settings("requirements.yaml", &schema::METADATA)?
            .unwrap_or_default();
        let metadata =
            Metadata::read(&*reader.file("Chart.yaml")?, &requirements, &reader.lock()?)?;
        let mut chart = Chart {
            place: place.clone(),
            metadata,
            values: values::empty(),
            templates: Vec::new(),
            files: Arc::default(),
            subcharts: Vec::new(),
            unpacked_bytes,
        };
        chart.read_files(&reader)?;
        Ok(chart)
    }

    fn read_files(&mut self, reader: &Reader<'_>) -> Result<(), Problem> {
        // An archive was filtered when it was packed.
        let mut rules = Rules::default();
        if !self.place.packaged
            && let Some(file) = reader.optional_file(".helmignore")?
        {
            rules = Rules::parse(&file.text);
        }
        let walk = reader
            .sources
            .walk_through_links(&self.place.path)
            .map_err(unreadable(reader.sources, &self.place.path))?;
        for directory in &walk.unreadable {
            let name = path::within(&self.place.path, &directory.path).unwrap_or_default();
            if !rules.ignores_directory(name) {
                return Err(directory.problem(reader.sources, Span::NONE));
            }
        }
        let words = Allowance::template_words();
        let mut files = BTreeMap::new();
        let mut subcharts = BTreeSet::new();
        for path in walk.files {
            let Some(name) =
                path::within(&self.place.path, &path).filter(|name| !rules.ignores(name))
            else {
                continue;
            };
            match name.split('/').collect::<Vec<_>>()[..] {
                ["Chart.yaml" | "Chart.lock" | "values.schema.json"] => {}
                ["values.yaml"] => self.values = reader.values(name)?,
                ["templates", _, ..] => {
                    let template = reader.template(name, &self.metadata.name);
                    words.spend(template.words())?;
                    self.templates.push(template);
                }
                ["charts", entry, ..] if entry.starts_with(['_', '.']) => {}
                ["charts", entry, "Chart.yaml"] => _ = subcharts.insert(entry.to_owned()),
                ["charts", entry] if entry.ends_with(".tgz") => {
                    subcharts.insert(entry.to_owned());
                }
                ["charts", _, ..] => {}
                _ => drop(files.insert(name.to_owned(), path.clone())),
            }
        }
        self.files = Arc::new(files);
        let place = |entry| Place {
            path: reader.path(&format!("charts/{entry}")),
            packaged: self.place.packaged,
        };
        self.subcharts = subcharts.into_iter().map(place).collect();
        Ok(())
    }

    /// The names and paths of the manifests in `crds/`.
    pub(super) fn crd_files(&self) -> impl Iterator<Item = (&String, &String)> {
        let is_manifest = |name: &str| {
            matches!(
                path::extension(name).to_ascii_lowercase().as_str(),
                "yaml" | "yml" | "json"
            )
        };
        self.files
            .iter()
            .filter(move |(name, _)| name.starts_with("crds/") && is_manifest(name))
    }
}

fn unreadable(sources: &Sources, path: &str) -> impl FnOnce(ReadError) -> Problem {
    move |error| Problem::unreadable(&sources.shown(path), &error, Span::NONE)
}

struct Reader<'a> {
    sources: &'a Sources,
    place: &'a Place,
}

impl Reader<'_> {
    fn path(&self, name: &str) -> String {
        path::child(&self.place.path, name)
    }

    fn file(&self, name: &str) -> Result<Arc<SourceFile>, Problem> {
        let path = self.path(name);
        self.sources
            .file(&path)
            .map_err(unreadable(self.sources, &path))
    }

    /// A file that a chart can do without. One that is there but cannot be read is still a problem.
    fn optional_file(&self, name: &str) -> Result<Option<Arc<SourceFile>>, Problem> {
        let path = self.path(name);
        match self.sources.file(&path) {
            Ok(file) => Ok(Some(file)),
            Err(ReadError::Missing | ReadError::Directory) => Ok(None),
            Err(error) => Err(unreadable(self.sources, &path)(error)),
        }
    }

    fn settings(&self, name: &str, shape: &Shape) -> Result<Option<Node>, Problem> {
        let file = self.optional_file(name)?;
        file.map(|file| schema::read(&file, shape)).transpose()
    }

    /// The lock file, or null.
    fn lock(&self) -> Result<Node, Problem> {
        let current = self.settings("Chart.lock", &schema::LOCK)?;
        let older = self.settings("requirements.lock", &schema::LOCK)?;
        Ok(current.or(older).unwrap_or_default())
    }

    fn values(&self, name: &str) -> Result<Node, Problem> {
        let file = self.file(name)?;
        let spanless = self
            .place
            .packaged
            .then(|| yaml::parse_computed(&file.text, |_| (Span::NONE, false)));
        let parsed = spanless.as_ref().unwrap_or_else(|| file.yaml());
        // `merged` knows what Helm's parser refuses, but passes over a document that is no mapping.
        match parsed.merged() {
            Err(error) => Err(error.into()),
            Ok(_) => values::merge_layers(&parsed.documents, &Unknowns::default()),
        }
    }

    fn template(&self, name: &str, chart_name: &str) -> TemplateFile {
        let program = self.file(name).map_err(Box::from).and_then(|file| {
            let text = if self.place.packaged {
                Text::from(&file.text)
            } else {
                Text::of_file(&file)
            };
            gotemplate::parse(
                Source {
                    name: format!("{chart_name}/{name}").into(),
                    text,
                },
                ("{{", "}}"),
            )
        });
        TemplateFile {
            name: name.to_owned(),
            path: self.path(name),
            program,
        }
    }
}
