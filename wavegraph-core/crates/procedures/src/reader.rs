//! The state of reading one procedure: what it has done so far, and how much work is left.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use wavegraph_source::{Sources, Span};

use crate::cache::Cache;
use crate::shell::Script;
use crate::stream::Stream;
use crate::{Action, Command, Variables, holes, limits, masking};

/// The text that is being read.
#[derive(Clone)]
pub(crate) enum Site {
    Shell(Rc<Script>, Range<usize>),
    Named(String, Span),
}

pub(crate) struct Reader<'a> {
    pub(crate) sources: &'a Sources,
    pub(crate) cache: &'a Cache,
    pub(crate) variables: &'a Variables,
    /// The directories that the procedure may be started from, the likeliest first.
    pub(crate) starts: Vec<String>,
    pub(crate) site: Site,
    pub(crate) commands: Vec<Command>,
    pub(crate) calls: Vec<String>,
    /// The functions and scripts that are running, with their arguments.
    pub(crate) running: Vec<String>,
    /// The kubeconfig context that has been selected.
    pub(crate) context: Option<String>,
    /// The namespace that has been made the context's default.
    pub(crate) namespace: Option<String>,
    /// The URLs that `helm repo add` has named.
    pub(crate) repositories: FxHashMap<String, String>,
    /// The directories that `git clone` has made.
    pub(crate) clones: Vec<String>,
    /// The files that the procedure has written.
    pub(crate) written: FxHashMap<String, Stream>,
    /// Output that is kept in a variable, and is more than text.
    pub(crate) captured: Vec<Stream>,
    pub(crate) input: Option<Stream>,
    /// `None` while nothing reads it.
    pub(crate) output: Option<Stream>,
    /// The condition of a loop is being read, so a query of the cluster is a wait.
    pub(crate) is_polling: bool,
    steps: usize,
    depth: usize,
    is_spent: bool,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(
        sources: &'a Sources,
        cache: &'a Cache,
        variables: &'a Variables,
        span: Span,
    ) -> Reader<'a> {
        Reader {
            sources,
            cache,
            variables,
            starts: vec![String::new()],
            site: Site::Named(String::new(), span),
            commands: Vec::new(),
            calls: Vec::new(),
            running: Vec::new(),
            context: None,
            namespace: None,
            repositories: FxHashMap::default(),
            clones: Vec::new(),
            written: FxHashMap::default(),
            captured: Vec::new(),
            input: None,
            output: None,
            is_polling: false,
            steps: 0,
            depth: 0,
            is_spent: false,
        }
    }

    pub(crate) fn span(&self) -> Span {
        match &self.site {
            Site::Shell(script, range) => script.span_of(range.clone()),
            Site::Named(_, span) => *span,
        }
    }

    /// Adds the command that is being read. Without a context, it has the selected one.
    pub(crate) fn emit(&mut self, action: Action, context: Option<&str>) {
        if self.commands.len() >= limits::COMMANDS {
            self.give_up(format!("it has more than {} commands", limits::COMMANDS));
        }
        if self.is_spent {
            return;
        }
        self.push(action, context);
    }

    fn push(&mut self, action: Action, context: Option<&str>) {
        let text = match &self.site {
            Site::Shell(script, range) => masking::shown(script.written(range.clone())),
            Site::Named(text, _) => masking::shown(text),
        };
        self.commands.push(Command {
            action,
            text,
            span: self.span(),
            context: context.map(str::to_owned).or_else(|| self.context.clone()),
            is_conditional: false,
            may_fail: false,
            is_unchecked: false,
        });
    }

    /// `reason` completes "is not followed, since …".
    pub(crate) fn unread(&mut self, reason: impl Into<String>) {
        let reason = reason.into();
        self.emit(Action::Unread { reason }, None);
    }

    /// Ends the reading at a limit.
    pub(crate) fn give_up(&mut self, excess: String) {
        if !self.is_spent {
            let reason = format!("{excess}, the limit");
            self.push(Action::Unread { reason }, None);
            self.is_spent = true;
        }
    }

    /// Whether the reading may go on after so many more steps.
    pub(crate) fn spend(&mut self, steps: usize) -> bool {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > limits::STEPS && !self.is_spent {
            self.give_up(format!(
                "reading it takes more than {} steps",
                limits::STEPS
            ));
        }
        !self.is_spent
    }

    /// Whether the reading may go on after making a text of so many bytes.
    pub(crate) fn spend_text(&mut self, length: usize) -> bool {
        if length > limits::TEXT {
            self.give_up(format!(
                "it holds a text of more than {} bytes",
                limits::TEXT
            ));
        }
        self.spend(length / limits::STEP_TEXT)
    }

    /// `text`, or a hole if it is too much.
    pub(crate) fn afford(&mut self, text: String) -> String {
        match self.spend_text(text.len()) {
            true => text,
            false => holes::UNKNOWN.to_owned(),
        }
    }

    /// `items`, or none if they are too many to go through.
    pub(crate) fn bounded<T>(&mut self, items: Vec<T>) -> Vec<T> {
        if items.len() > limits::TURNS {
            self.give_up(format!("it goes through more than {} items", limits::TURNS));
            return Vec::new();
        }
        items
    }

    /// Whether one more level may be read. If so, `leave` must follow.
    pub(crate) fn enter(&mut self) -> bool {
        if self.depth >= limits::DEPTH {
            self.give_up(format!("it nests more than {} levels deep", limits::DEPTH));
        }
        let may_enter = self.spend(1);
        self.depth += usize::from(may_enter);
        may_enter
    }

    pub(crate) fn leave(&mut self) {
        self.depth -= 1;
    }

    /// Does `work` one level deeper, unless a limit forbids it.
    pub(crate) fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if !self.enter() {
            return None;
        }
        let result = work(self);
        self.leave();
        Some(result)
    }

    pub(crate) fn note_call(&mut self, name: String) {
        if !self.calls.contains(&name) {
            self.calls.push(name);
        }
    }

    /// The place of the next command, from which a range of commands can be marked later.
    pub(crate) fn mark(&self) -> usize {
        self.commands.len()
    }

    pub(crate) fn conditional_since(&mut self, mark: usize) {
        for command in &mut self.commands[mark..] {
            command.is_conditional = true;
        }
    }

    pub(crate) fn may_fail_since(&mut self, mark: usize) {
        for command in &mut self.commands[mark..] {
            command.may_fail = true;
        }
    }

    pub(crate) fn unchecked_since(&mut self, mark: usize) {
        for command in &mut self.commands[mark..] {
            command.is_unchecked = true;
        }
    }

    /// A loop around a wait only makes it longer, so that may not fail.
    pub(crate) fn retried_since(&mut self, mark: usize) {
        for command in &mut self.commands[mark..] {
            command.may_fail |= !matches!(command.action, Action::Wait(_));
        }
    }

    /// Takes commands back. The note of a limit stays.
    pub(crate) fn forget_since(&mut self, mark: usize) {
        if !self.is_spent {
            self.commands.truncate(mark);
        }
    }
}
