//! Lists, pipelines and redirections. tree-sitter groups them otherwise than a shell does: a redirection
//! takes in the whole list before it, and a heredoc the rest of its line. So they are laid out flat, in
//! the order of the text, and grouped again.

use std::ops::Range;

use tree_sitter::Node;

use super::parse::{Parser, SYNTAX_ERROR, children};
use super::syntax::{
    Assigned, Assignment, Block, Form, Link, Part, PartKind, Pipeline, Redirect, Stage, Statement,
    Word,
};
use super::words::is_name;

pub(super) enum Token {
    Word(Word),
    Assignment(Assignment),
    Redirect(Option<Redirect>),
    Compound(Form),
    Not,
    Pipe,
    Link(Link),
}

type Tokens = Vec<(Token, Range<usize>)>;

/// Nodes that only hold other tokens.
const GROUPINGS: [&str; 8] = [
    "list",
    "pipeline",
    "redirected_statement",
    "negated_command",
    "command",
    "declaration_command",
    "unset_command",
    "variable_assignments",
];

pub(super) fn is_statement(kind: &str) -> bool {
    GROUPINGS.contains(&kind)
        || is_compound(kind)
        || matches!(kind, "variable_assignment" | "comment")
}

fn is_compound(kind: &str) -> bool {
    kind.ends_with("_statement")
        || matches!(
            kind,
            "subshell" | "do_group" | "test_command" | "function_definition" | "ERROR"
        )
}

impl<'a> Parser<'a> {
    pub(super) fn tokens(&mut self, statement: Node<'a>) -> Tokens {
        let mut tokens = Tokens::new();
        let mut pending = vec![statement];
        while let Some(node) = pending.pop() {
            let mut range = self.range(node);
            let token = match node.kind() {
                kind if GROUPINGS.contains(&kind) => {
                    pending.extend(children(node).into_iter().rev());
                    continue;
                }
                "comment" => continue,
                "!" => Token::Not,
                "|" | "|&" => Token::Pipe,
                "&&" => Token::Link(Link::And),
                "||" => Token::Link(Link::Or),
                _ if node.is_missing() => Token::Compound(Form::Unparsed(SYNTAX_ERROR.to_owned())),
                "variable_assignment" => Token::Assignment(self.assignment(node)),
                "heredoc_redirect" => self.heredoc(node, &mut range, &mut pending),
                "file_redirect" => self.redirect(node, &mut range, &mut pending),
                kind if is_compound(kind) => Token::Compound(self.compound(node)),
                _ => {
                    self.take_adjacent(&mut range, &mut pending);
                    self.push_words(&mut tokens, range);
                    continue;
                }
            };
            self.end_line(&mut tokens, range.start);
            tokens.push((token, range));
        }
        tokens
    }

    /// tree-sitter sometimes splits one word in two.
    fn take_adjacent(&self, range: &mut Range<usize>, pending: &mut Vec<Node<'a>>) {
        while let Some(next) = pending.last() {
            let is_word =
                next.is_named() && !next.kind().ends_with("redirect") && !is_compound(next.kind());
            if !is_word || next.start_byte() != range.end || self.source(*next).starts_with('\n') {
                break;
            }
            range.end = self.range(*next).end;
            pending.pop();
        }
    }

    fn push_words(&mut self, tokens: &mut Tokens, range: Range<usize>) {
        let blanks = self.text[range.clone()].len() - self.text[range.clone()].trim_start().len();
        self.end_line(tokens, range.start + blanks);
        for word in self.words(range.clone()) {
            tokens.push((Token::Word(word), range.start + blanks..range.end));
        }
    }

    /// tree-sitter sometimes takes the next line for more arguments of a pipeline's last command.
    fn end_line(&self, tokens: &mut Tokens, next: usize) {
        let Some((Token::Word(_) | Token::Assignment(_) | Token::Redirect(_), last)) =
            tokens.last()
        else {
            return;
        };
        let gap = self.text.get(last.end..next).unwrap_or_default();
        if gap.contains('\n') && gap.replace("\\\n", "").contains('\n') {
            tokens.push((Token::Link(Link::First), next..next));
        }
    }

    fn assignment(&mut self, node: Node<'a>) -> Assignment {
        let range = self.range(node);
        let target = node
            .child_by_field_name("name")
            .map_or(range.clone(), |name| self.range(name));
        let is_appending = self.text[target.end..].starts_with('+');
        let equals = self.text[target.end..range.end].find('=');
        let value = equals.map_or(range.end, |at| target.end + at + 1)..range.end;
        let written = &self.text[target.clone()];
        let (name, index) = match written.split_once('[') {
            Some((name, _)) if written.ends_with(']') => (
                name,
                Some(self.word(target.start + name.len() + 1..target.end - 1)),
            ),
            _ => (written, None),
        };
        let text = &self.text[value.clone()];
        let value = match text.starts_with('(') && text.ends_with(')') {
            true => Assigned::Array(self.words(value.start + 1..value.end - 1)),
            false => Assigned::Scalar(self.word(value)),
        };
        Assignment {
            name: if is_name(name) { name } else { "_" }.to_owned(),
            index,
            is_appending,
            value,
        }
    }

    fn redirect(
        &mut self,
        node: Node<'a>,
        range: &mut Range<usize>,
        pending: &mut Vec<Node<'a>>,
    ) -> Token {
        let mut parts = children(node);
        let has_descriptor = parts
            .first()
            .is_some_and(|first| first.kind() == "file_descriptor");
        let descriptor = if has_descriptor {
            self.source(parts.remove(0))
        } else {
            ""
        };
        let [operator, target, more @ ..] = parts.as_slice() else {
            return Token::Redirect(None);
        };
        // The words after the target are arguments of the command.
        pending.extend(more.iter().rev());
        let mut extent = self.range(*target);
        self.take_adjacent(&mut extent, pending);
        range.end = extent.end;
        let mut target = self.word(extent);
        Token::Redirect(match (descriptor, operator.kind()) {
            ("" | "0", "<") if self.text[self.range(*operator).start..].starts_with("<<<") => {
                target.push(quoted("\n"));
                Some(Redirect::FromText(target))
            }
            ("" | "0", "<") => Some(Redirect::FromFile(target)),
            ("" | "1", kind @ (">" | ">>" | ">|" | "&>" | "&>>" | ">&")) => {
                Some(Redirect::ToFile {
                    target: if kind == ">&" {
                        vec![quoted("/dev/null")]
                    } else {
                        target
                    },
                    is_appending: kind.ends_with(">>"),
                })
            }
            _ => None,
        })
    }

    fn heredoc(
        &mut self,
        node: Node<'a>,
        range: &mut Range<usize>,
        pending: &mut Vec<Node<'a>>,
    ) -> Token {
        let parts = children(node);
        let position = |kind| parts.iter().position(|part| part.kind() == kind);
        let (Some(start), Some(end)) = (position("heredoc_start"), position("heredoc_end")) else {
            return Token::Compound(Form::Unparsed(SYNTAX_ERROR.to_owned()));
        };
        let rest_of_line = parts.iter().take(end).skip(start + 1);
        let rest_of_line: Vec<_> = rest_of_line
            .filter(|part| !matches!(part.kind(), "heredoc_body" | "\n"))
            .collect();
        range.end = self.range(parts[start]).end;
        let line_end = rest_of_line
            .last()
            .map_or(range.end, |last| self.range(**last).end);
        pending.extend(rest_of_line.into_iter().rev());

        let before_end = &self.text[..self.range(parts[end]).start];
        let body_end = before_end.trim_end_matches([' ', '\t']).len();
        let body_start = self.text[line_end..]
            .find('\n')
            .map_or(body_end, |at| line_end + at + 1);
        let body = body_start.min(body_end)..body_end;
        let mut word = match self.source(parts[start]).contains(['\'', '"', '\\']) {
            true => vec![quoted(&self.text[body])],
            false => self.heredoc_word(body),
        };
        if position("<<-").is_some() {
            strip_tabs(&mut word);
        }
        Token::Redirect(Some(Redirect::FromText(word)))
    }
}

fn quoted(text: &str) -> Part {
    Part {
        kind: PartKind::Text(text.to_owned()),
        is_quoted: true,
    }
}

fn strip_tabs(word: &mut Word) {
    for (index, part) in word.iter_mut().enumerate() {
        if let PartKind::Text(text) = &mut part.kind {
            let lines = text.split_inclusive('\n').enumerate();
            let stripped = lines.map(|(line, text)| match index == 0 || line > 0 {
                true => text.trim_start_matches('\t'),
                false => text,
            });
            *text = stripped.collect();
        }
    }
}

/// Groups tokens as a shell does.
pub(super) fn assemble(tokens: Tokens) -> Block {
    let mut pipelines = vec![Pipeline::default()];
    let mut needs_stage = true;
    for (token, range) in tokens {
        let Some(pipeline) = pipelines.last_mut() else {
            break;
        };
        match token {
            Token::Not => pipeline.is_negated = !pipeline.is_negated,
            Token::Pipe => needs_stage = true,
            Token::Link(link) => {
                pipelines.push(Pipeline {
                    link,
                    ..Pipeline::default()
                });
                needs_stage = true;
            }
            token => {
                if pipeline.stages.is_empty() {
                    pipeline.range.start = range.start;
                }
                pipeline.range.end = range.end.max(pipeline.range.start);
                add_to_stage(
                    &mut pipeline.stages,
                    token,
                    std::mem::take(&mut needs_stage),
                );
            }
        }
    }
    let mut block = Block::new();
    for pipeline in pipelines
        .into_iter()
        .filter(|pipeline| !pipeline.stages.is_empty())
    {
        match block.last_mut() {
            Some(statement) if pipeline.link != Link::First => statement.0.push(pipeline),
            _ => block.push(Statement(vec![pipeline])),
        }
    }
    block
}

fn add_to_stage(stages: &mut Vec<Stage>, token: Token, is_new: bool) {
    if is_new {
        stages.push(Stage {
            form: Form::Simple(Vec::new(), Vec::new()),
            redirects: Vec::new(),
        });
    }
    let Some(stage) = stages.last_mut() else {
        return;
    };
    match (token, &mut stage.form) {
        (Token::Redirect(redirect), _) => stage.redirects.extend(redirect),
        (Token::Word(word), Form::Simple(_, words)) => words.push(word),
        (Token::Assignment(assignment), Form::Simple(assignments, _)) => {
            assignments.push(assignment)
        }
        (Token::Compound(form), Form::Simple(..)) => stage.form = form,
        _ => {}
    }
}
