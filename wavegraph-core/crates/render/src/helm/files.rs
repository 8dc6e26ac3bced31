//! `.Files`.
//!
//! Its counterpart is Helm's `pkg/engine/files.go`.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use globset::GlobBuilder;
use wavegraph_gotemplate::{self as gotemplate, Object, Result, Text, Value};
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Encoding, ReadError, Sources, Span, path};

use super::chart::Chart;

pub(super) struct Files {
    sources: Arc<Sources>,
    /// Each name in the chart, and its path in `sources`.
    paths: Arc<BTreeMap<String, String>>,
    packaged: bool,
    contents: OnceCell<Value>,
}

impl Files {
    pub(super) fn of(chart: &Chart, sources: &Arc<Sources>) -> Files {
        Files {
            sources: sources.clone(),
            paths: chart.files.clone(),
            packaged: chart.place.packaged,
            contents: OnceCell::new(),
        }
    }

    /// A file's text. As in Helm, a name that the chart does not have gives none, and is no error.
    fn get(&self, name: &str) -> Result<Text> {
        let Some(path) = self.paths.get(name) else {
            return Ok(Text::default());
        };
        let file = self
            .sources
            .file(path)
            .map_err(|error| self.unread(path, &error))?;
        if self.packaged || file.encoding == Encoding::Damaged {
            return Ok(Text::from(&file.text));
        }
        Ok(Text::of_file(&file))
    }

    fn unread(&self, path: &str, error: &ReadError) -> Problem {
        Problem::unread(format!("{} {error}", self.sources.shown(path)), Span::NONE)
    }

    fn glob(&self, pattern: &str) -> Files {
        let matcher = GlobBuilder::new(&any_depth(pattern))
            .literal_separator(true)
            .build()
            .map(|glob| glob.compile_matcher());
        let matching = self
            .paths
            .iter()
            .filter(|(name, _)| matcher.as_ref().map_or(true, |glob| glob.is_match(name)));
        Files {
            paths: Arc::new(
                matching
                    .map(|(name, path)| (name.clone(), path.clone()))
                    .collect(),
            ),
            sources: self.sources.clone(),
            packaged: self.packaged,
            contents: OnceCell::new(),
        }
    }

    fn lines(&self, name: &str) -> Result<Value> {
        let text = self.get(name)?;
        gotemplate::check_size(text.as_str().lines().count() * size_of::<Value>())?;
        Ok(Value::list(text.as_str().split_terminator('\n')))
    }

    /// YAML that maps each file's name, without its directory, to `content` of it.
    fn by_file_name(&self, content: impl Fn(&str) -> Result<Value>) -> Result<Value> {
        let mut pairs = Vec::new();
        for name in self.paths.keys() {
            pairs.push((path::file_name(name), content(name)?));
        }
        Ok(gotemplate::to_yaml(&Value::dict(pairs)).into())
    }

    fn encoded(&self, name: &str) -> Result<Value> {
        let path = &self.paths[name];
        let bytes = self
            .sources
            .bytes(path)
            .map_err(|error| self.unread(path, &error))?;
        Ok(BASE64_STANDARD.encode(bytes).into())
    }
}

/// Helm's `**` is any text at all, wherever it stands.
fn any_depth(pattern: &str) -> String {
    pattern.replace("**", "{*,*/**/*}")
}

impl Object for Files {
    fn member(&self, name: &str, arguments: &[Value]) -> Option<Result<Value>> {
        let argument = arguments.first().map_or("", Value::str);
        Some(match name {
            "Get" | "GetBytes" => self.get(argument).map(Value::from),
            "Glob" => Ok(Value::object(self.glob(argument))),
            "Lines" => self.lines(argument),
            "AsConfig" => self.by_file_name(|name| self.get(name).map(Value::from)),
            "AsSecrets" => self.by_file_name(|name| self.encoded(name)),
            _ => return None,
        })
    }

    fn extent(&self) -> usize {
        self.paths.len()
    }

    /// This cannot fail, so a file that cannot be read is left for `Sources::unreadable`.
    fn plain(&self) -> Value {
        let contents = self.contents.get_or_init(|| {
            Value::dict(
                self.paths
                    .keys()
                    .map(|name| (name, self.get(name).unwrap_or_default().into())),
            )
        });
        contents.clone()
    }
}
