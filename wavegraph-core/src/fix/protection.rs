//! Whether the protection that a move counts on can have reached a cluster yet.
//!
//! An engine that gets the protection and the move in one sync deletes the objects: it prunes by what
//! the live object says. Nothing here can see a cluster, but what is not committed is surely not there.

use std::cell::OnceCell;
use std::io;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use wavegraph_source::Sources;
use wavegraph_source::git::GitTree;

use super::FixOptions;

pub(super) const SECOND_HALF: &str = "These changes move objects that an earlier commit protects. Merge them only \
    once that commit has been merged and has synced in every cluster. If both arrive in one sync, the objects are \
    deleted.";

pub(super) struct Protections<'a> {
    /// The files as they were before this run.
    sources: &'a Sources,
    options: &'a FixOptions,
    /// The files of the last commit; `None` outside a Git work tree.
    committed: OnceCell<Option<io::Result<Sources>>>,
    /// The files in which this run has protected something.
    pub(super) just_written: FxHashSet<String>,
}

impl<'a> Protections<'a> {
    pub(super) fn new(sources: &'a Sources, options: &'a FixOptions) -> Protections<'a> {
        Protections {
            sources,
            options,
            committed: OnceCell::new(),
            just_written: FxHashSet::default(),
        }
    }

    /// Why a move that counts on the protection in `file` must wait for a later run.
    pub(super) fn reason_to_wait(&self, file: &str) -> Option<String> {
        if self.just_written.contains(file) {
            return Some("its protection must be merged and synced first".to_owned());
        }
        if self.options.defer_moves {
            return Some("it must not be merged together with its protection".to_owned());
        }
        match self
            .committed
            .get_or_init(|| last_commit(self.sources))
            .as_ref()?
        {
            Ok(committed) if self.is_unchanged(committed, file) => None,
            Ok(_) => Some(format!(
                "{file}, which holds its protection, has changes that are not committed"
            )),
            Err(error) => Some(format!(
                "its protection in {file} is not known to be committed: {error}"
            )),
        }
    }

    /// Git may convert line ends on checkout, so those do not count.
    fn is_unchanged(&self, committed: &Sources, file: &str) -> bool {
        match (committed.file(file), self.sources.file(file)) {
            (Ok(then), Ok(now)) => then.text.lines().eq(now.text.lines()),
            _ => false,
        }
    }
}

fn last_commit(sources: &Sources) -> Option<io::Result<Sources>> {
    let directory = match sources.directory()?.canonicalize() {
        Ok(directory) => directory,
        Err(error) => return Some(Err(error)),
    };
    directory
        .ancestors()
        .find(|outer| outer.join(".git").exists())?;
    Some(GitTree::open(&directory, "HEAD").map(|tree| Sources::new(Arc::new(tree))))
}
