//! The roots that the config or the caller names.

use wavegraph_graph::{Error, LoadError};
use wavegraph_source::{Sources, path};

use super::Loader;
use crate::config::{Config, Root};

impl Loader {
    /// Makes each root a path of the sources, and puts the caller's roots in place of the config's. One
    /// that the config has too keeps its values from there.
    pub(super) fn place_roots(
        &self,
        sources: &Sources,
        config: &mut Config,
        checkouts: &[(String, String)],
    ) -> Result<(), LoadError> {
        let directories = config.repos.values();
        let tops: Vec<_> = directories
            .zip(checkouts.iter().map(|(_, top)| top))
            .collect();
        for root in &mut config.roots {
            root.path = place(&root.path, &tops).ok_or_else(|| {
                let location = sources.locate(root.span);
                let at = location.as_ref().map(|it| format!("{it}: "));
                let message = at.unwrap_or_default() + &lies_outside(&root.path);
                LoadError::from(Error::Config(message)).at(location)
            })?;
        }
        if self.roots.is_empty() {
            return Ok(());
        }
        let mut named = Vec::new();
        for written in &self.roots {
            let path = place(&written.replace('\\', "/"), &tops);
            let path = path.ok_or_else(|| Error::Read(lies_outside(written)))?;
            let configured = config.roots.iter().find(|root| root.path == path);
            named.push(configured.cloned().unwrap_or_else(|| Root::at(&path)));
        }
        let paths = named.iter().map(|root| &root.path);
        config.scope.is_partial |= !paths.eq(config.roots.iter().map(|root| &root.path));
        config.roots = named;
        Ok(())
    }

    /// Refuses the first of `roots` that does not exist.
    pub(super) fn check_roots(&self, sources: &Sources, roots: &[Root]) -> Result<(), LoadError> {
        for root in roots {
            let Err(error) = sources.resolve(&root.path) else {
                continue;
            };
            let message = format!(
                "the root {} {error}; give it from the top of {}",
                sources.shown(&root.path),
                self.shown()
            );
            return Err(LoadError::from(Error::Read(message))
                .at(sources.locate(root.span))
                .caused_by(error));
        }
        Ok(())
    }
}

/// `tops` are the directories of `repos`: each as it is written, and as a path of the sources.
fn place(written: &str, tops: &[(&String, &String)]) -> Option<String> {
    for (directory, top) in tops {
        if top.starts_with('/')
            && let Some(inside) = path::within(directory.trim_end_matches('/'), written)
        {
            return path::join(top, inside);
        }
    }
    path::join("", written)
}

fn lies_outside(root: &str) -> String {
    format!("the root {root} lies outside the repository, and in no checkout that `repos` names")
}
