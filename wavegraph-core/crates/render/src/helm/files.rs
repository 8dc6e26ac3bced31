//! `.Files`.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use globset::GlobBuilder;
use wavegraph_gotemplate::{self as gotemplate, Object, Result, Text, Value};
use wavegraph_source::{Encoding, Sources, path};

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

    fn get(&self, name: &str) -> Text {
        match self
            .paths
            .get(name)
            .and_then(|path| self.sources.file(path).ok())
        {
            Some(file) if self.packaged || file.encoding == Encoding::Damaged => {
                Text::from(&file.text)
            }
            Some(file) => Text::of_file(&file),
            None => Text::default(),
        }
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
        let text = self.get(name);
        gotemplate::check_size(text.as_str().lines().count() * size_of::<Value>())?;
        Ok(Value::list(text.as_str().split_terminator('\n')))
    }

    fn by_file_name(&self, content: impl Fn(&str) -> Value) -> Value {
        gotemplate::to_yaml(&Value::dict(
            self.paths
                .keys()
                .map(|name| (path::file_name(name), content(name))),
        ))
        .into()
    }

    fn encoded(&self, name: &str) -> Value {
        BASE64_STANDARD
            .encode(self.sources.bytes(&self.paths[name]).unwrap_or_default())
            .into()
    }
}

/// Helm's `**` is any text at all, wherever it stands.
fn any_depth(pattern: &str) -> String {
    pattern.replace("**", "{*,*/**/*}")
}

impl Object for Files {
    fn member(&self, name: &str, arguments: &[Value]) -> Option<Result<Value>> {
        let argument = arguments.first().map_or("", Value::str);
        Some(Ok(match name {
            "Get" | "GetBytes" => self.get(argument).into(),
            "Glob" => Value::object(self.glob(argument)),
            "Lines" => return Some(self.lines(argument)),
            "AsConfig" => self.by_file_name(|name| self.get(name).into()),
            "AsSecrets" => self.by_file_name(|name| self.encoded(name)),
            _ => return None,
        }))
    }

    fn plain(&self) -> Value {
        self.contents
            .get_or_init(|| {
                Value::dict(self.paths.keys().map(|name| (name, self.get(name).into())))
            })
            .clone()
    }
}
