//! The shell blocks of a Markdown page.

use std::sync::{Arc, LazyLock};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use regex::{Captures, Regex};
use wavegraph_source::{SourceFile, Span};

use crate::reader::Reader;
use crate::shell::{DOWNLOADED_SCRIPT, SYNTAX_ERROR, Script, Shell};
use crate::{Action, Command, holes, masking, paths, prefilter};

const LANGUAGES: [&str; 8] = [
    "",
    "sh",
    "bash",
    "shell",
    "console",
    "zsh",
    "shell-session",
    "shellsession",
];
const PROMPTS: [&str; 3] = ["$ ", "% ", "❯ "];

static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| masking::regex(r"(<?)<([A-Za-z](?:[A-Za-z0-9_ ./|:-]*[A-Za-z0-9])?)>"));

/// Code within a sentence that is a whole command to apply something.
static APPLY: LazyLock<Regex> =
    LazyLock::new(|| masking::regex(r"\b(kubectl|oc) apply .*-[fk] \S"));

impl Reader<'_> {
    pub(crate) fn read_page(&mut self, shell: &Shell, file: &Arc<SourceFile>) {
        let (mut shell, starts) = (shell.clone(), self.starts.clone());
        for block in blocks(&file.text) {
            let lines = commands(block);
            let is_setting = |line: &&str| {
                line.contains('=') || line.contains("cd ") || line.contains("git clone")
            };
            let acts = lines.iter().any(|line| prefilter::may_run_something(line));
            if !acts && !lines.iter().any(is_setting) {
                continue;
            }
            let with_span =
                |line: &&str| -> (String, Span) { (with_holes(line), file.span_of(line)) };
            let script = Script::of_lines(self.cache, file, lines.iter().map(with_span));
            // A page seldom says to go back, so where the last block ended is only the likeliest start.
            if shell.directory != paths::START {
                let last = self.resolve(&shell.directory, ".");
                self.starts = last.into_iter().chain(starts.iter().cloned()).collect();
                shell.directory = paths::START.to_owned();
            }
            let mark = self.mark();
            self.run_script(&mut shell, script);
            // The block may hold a program's output, which is no shell at all. One note of that is enough.
            let mut notes_left = usize::from(acts);
            let mut read = self.commands.split_off(mark);
            read.retain(|command| {
                !is_unread(command, SYNTAX_ERROR) || std::mem::take(&mut notes_left) > 0
            });
            // That is how pages have their readers install tools.
            read.retain(|it| it.span.file != file.id || !is_unread(it, DOWNLOADED_SCRIPT));
            self.commands.append(&mut read);
        }
    }
}

fn is_unread(command: &Command, why: &str) -> bool {
    matches!(&command.action, Action::Unread { reason } if reason == why)
}

/// The lines of each block that may be for a shell, and of each numbered step that is only code.
fn blocks(page: &str) -> Vec<Vec<&str>> {
    let mut blocks = Vec::new();
    let mut open: Option<Vec<&str>> = None;
    // Whether each open list is numbered.
    let mut lists: Vec<bool> = Vec::new();
    let mut starts_item = false;
    for (event, range) in Parser::new(page).into_offset_iter() {
        let is_first = starts_item;
        starts_item = matches!(event, Event::Start(Tag::Item))
            || is_first && matches!(event, Event::Start(Tag::Paragraph));
        match event {
            Event::Start(Tag::List(first_number)) => lists.push(first_number.is_some()),
            Event::End(TagEnd::List(_)) => _ = lists.pop(),
            Event::Code(code) if APPLY.is_match(&code) => {
                blocks.push(page[range].trim_matches('`').lines().collect());
            }
            Event::Code(_) if is_first && lists.contains(&true) => {
                let rest_of_line = page[range.end..].lines().next().unwrap_or_default();
                if rest_of_line.trim().is_empty() {
                    blocks.push(page[range].trim_matches('`').lines().collect());
                }
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(label))) => {
                let language = label
                    .split([' ', ',', '{'])
                    .next()
                    .unwrap_or_default()
                    .to_lowercase();
                open = LANGUAGES.contains(&language.as_str()).then(Vec::new);
            }
            Event::Text(_) => {
                // With CRLF, each line's break comes with the text of the next.
                let follows_return = page[..range.start].ends_with('\r');
                let text = &page[range];
                let text = text
                    .strip_prefix('\n')
                    .filter(|_| follows_return)
                    .unwrap_or(text);
                open.iter_mut().for_each(|lines| lines.extend(text.lines()));
            }
            Event::End(TagEnd::CodeBlock) => blocks.extend(open.take()),
            _ => {}
        }
    }
    blocks
}

fn after_prompt(line: &str) -> Option<&str> {
    PROMPTS
        .iter()
        .find_map(|prompt| line.trim_start().strip_prefix(prompt))
}

/// In a block with prompts, the other lines are output, unless they go on with a command.
fn commands(block: Vec<&str>) -> Vec<&str> {
    if !block.iter().any(|line| after_prompt(line).is_some()) {
        return block;
    }
    let mut commands = Vec::new();
    let mut goes_on = false;
    let mut heredoc_end = None;
    for line in block {
        if let Some(end) = heredoc_end {
            let line = line.strip_prefix("> ").unwrap_or(line);
            heredoc_end = Some(end).filter(|end| line.trim() != *end);
            commands.push(line);
        } else if let Some(command) =
            after_prompt(line).or(goes_on.then(|| line.strip_prefix("> ").unwrap_or(line)))
        {
            goes_on =
                command.trim_end().ends_with(['\\', '|']) || command.trim_end().ends_with("&&");
            heredoc_end = delimiter(command);
            commands.push(command);
        }
    }
    commands
}

fn delimiter(command: &str) -> Option<&str> {
    let (_, rest) = command.split_once("<<")?;
    let word = rest.trim_start_matches('-').split_whitespace().next()?;
    Some(word.trim_matches(['"', '\''])).filter(|word| crate::shell::is_name(word))
}

/// `<cluster name>` becomes `${cluster_name}`.
fn with_holes(line: &str) -> String {
    if !line.contains('>') {
        return line.to_owned();
    }
    let hole = |found: &Captures| match &found[1] {
        "" => holes::named(&found[2].replace(|next: char| !next.is_ascii_alphanumeric(), "_")),
        _ => found[0].to_owned(),
    };
    PLACEHOLDER.replace_all(line, hole).into_owned()
}
