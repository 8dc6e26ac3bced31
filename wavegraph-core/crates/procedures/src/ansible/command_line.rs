//! `ansible-playbook`.

use wavegraph_source::{Node, Span};

use super::tasks;
use crate::commands::{Arguments, Flags};
use crate::holes;
use crate::reader::Reader;
use crate::shell::Shell;

const PLAYBOOK: Flags = Flags {
    short: &[
        ('e', "extra-vars"),
        ('i', "inventory"),
        ('C', "check"),
        ('t', "tags"),
    ],
    switches: &[
        "check",
        "syntax-check",
        "list-tasks",
        "list-hosts",
        "list-tags",
        "v",
        "b",
        "K",
        "k",
        "J",
        "D",
        "diff",
        "become",
        "ask-become-pass",
        "ask-pass",
        "ask-vault-pass",
        "ask-vault-password",
        "flush-cache",
    ],
};

impl Reader<'_> {
    pub(crate) fn call_playbooks(&mut self, shell: &Shell, words: &[String]) -> Result<(), String> {
        let arguments = Arguments::parse(words, &PLAYBOOK);
        if [
            "check",
            "syntax-check",
            "list-tasks",
            "list-hosts",
            "list-tags",
            "version",
        ]
        .iter()
        .any(|flag| arguments.has(flag))
        {
            return Ok(());
        }
        let mut extra = Node::mapping::<&str>([], Span::NONE);
        for given in arguments.values("extra-vars") {
            extra.merge(&self.extra_variables(shell, given));
        }
        let inventory = arguments
            .value("inventory")
            .and_then(|name| self.resolve(&shell.directory, name));
        let mark = self.mark();
        for name in arguments
            .words()
            .into_iter()
            .filter(|name| !holes::is_hole(name) || arguments.words().len() == 1)
        {
            let path = self.locate(&shell.directory, name)?;
            let file = self
                .open_file(&path)
                .ok_or_else(|| format!("the playbook `{path}` is not in the repository"))?;
            self.read_playbook(shell, &file, &extra, inventory.clone());
        }
        // Which tasks the tags select is not worked out.
        if arguments.has("tags") || arguments.has("skip-tags") {
            self.conditional_since(mark);
        }
        Ok(())
    }

    /// The mapping that one `--extra-vars` gives.
    fn extra_variables(&mut self, shell: &Shell, given: &str) -> Node {
        let document = match given.strip_prefix('@') {
            Some(name) => self
                .resolve(&shell.directory, name)
                .and_then(|path| self.open_file(&path)?.yaml().documents.first().cloned()),
            None if given.starts_with('{') => crate::manifests::documents(given, self.span())
                .and_then(|mut documents| documents.pop()),
            None => None,
        };
        document
            .filter(Node::is_mapping)
            .unwrap_or_else(|| tasks::pairs(given))
    }
}
