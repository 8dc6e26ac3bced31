//! Builds a script's tree from tree-sitter's, which says where commands and blocks start and end.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use tree_sitter::{Node, ParseOptions, ParseState, Tree};

use super::syntax::{Block, Form, Loop};
use super::tokens::{self, Token};
use crate::limits;

/// tree-sitter reports its progress every hundred operations, and needs a few of them for a byte.
const BYTES_PER_REPORT: usize = 8;

/// How far the end of `$((` is looked for, in bytes.
const LONGEST_SUM: usize = 256;

pub(crate) const SYNTAX_ERROR: &str = "its syntax could not be read";

pub(super) struct Parser<'a> {
    pub(super) text: &'a str,
    /// Each `$(…)` and `<(…)`, by where it starts.
    pub(super) substitutions: FxHashMap<usize, Node<'a>>,
    pub(super) depth: usize,
}

pub(super) fn parse(text: &str) -> Block {
    if text.len() > limits::TEXT {
        let reason = format!("it is longer than {} bytes, the limit", limits::TEXT);
        return unparsed(reason, 0..0);
    }
    let Some(tree) = tree_of(&disguised(text)) else {
        return unparsed(SYNTAX_ERROR.to_owned(), 0..0);
    };
    let mut parser = Parser {
        text,
        substitutions: substitutions(&tree),
        depth: 0,
    };
    match tree.root_node() {
        root if root.is_error() => parser.block([root]),
        root => parser.block(children(root)),
    }
}

pub(super) fn unparsed(reason: String, range: Range<usize>) -> Block {
    alone(Form::Unparsed(reason), range)
}

fn alone(form: Form, range: Range<usize>) -> Block {
    tokens::assemble(vec![(Token::Compound(form), range)])
}

fn tree_of(text: &[u8]) -> Option<Tree> {
    let mut parser = tree_sitter::Parser::new();
    parser
        .set_language(&tree_sitter_bash::LANGUAGE.into())
        .ok()?;
    let mut reports_left = 100 + text.len() / BYTES_PER_REPORT;
    let mut progress = |_: &ParseState| {
        reports_left = reports_left.saturating_sub(1);
        match reports_left {
            0 => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    };
    let options = ParseOptions::new().progress_callback(&mut progress);
    let mut read = |offset: usize, _| text.get(offset..).unwrap_or_default();
    parser.parse_with_options(&mut read, None, Some(options))
}

/// The text with letters in place of what tree-sitter need not see. Its scanner passes characters to C
/// functions that are defined for ASCII alone, and it refuses holes and some valid expansions.
fn disguised(text: &str) -> Vec<u8> {
    let plain = |byte: u8| {
        if byte.is_ascii() && byte != 0 {
            byte
        } else {
            b'x'
        }
    };
    let mut bytes: Vec<u8> = text.bytes().map(plain).collect();
    for (start, _) in text.rmatch_indices("${") {
        let rest = &mut bytes[start + 2..];
        let is_end = |byte: &u8| b"{}\n'\"`(".contains(byte);
        if let Some(end) = rest
            .iter()
            .position(is_end)
            .filter(|end| rest[*end] == b'}')
        {
            rest[..end].fill(b'x');
        }
    }
    for (start, _) in text.match_indices("$((") {
        let rest = &mut bytes[start + 3..];
        let mut depth = 0;
        let end = rest.iter().take(LONGEST_SUM).position(|byte| {
            depth += i32::from(*byte == b'(') - i32::from(*byte == b')');
            depth < 0 || *byte == b'\n'
        });
        if let Some(end) = end.filter(|end| rest[*end..].starts_with(b"))")) {
            rest[..end].fill(b'x');
        }
    }
    // It takes a file wherever a shell takes a here-string, but not the other way round.
    for (start, _) in text.match_indices("<<<") {
        bytes[start + 1..start + 3].fill(b' ');
    }
    // It drops a dash that stands before a heredoc.
    for (start, _) in text.match_indices(" -") {
        if bytes
            .get(start + 2)
            .is_none_or(|next| b" \t<".contains(next))
        {
            bytes[start + 1] = b'x';
        }
    }
    bytes.push(b'\n');
    bytes
}

fn substitutions(tree: &Tree) -> FxHashMap<usize, Node<'_>> {
    let mut found = FxHashMap::default();
    let mut cursor = tree.walk();
    loop {
        let node = cursor.node();
        if matches!(node.kind(), "command_substitution" | "process_substitution") {
            // Inside quotes, the opening token takes in the spaces before it.
            let opener = node.child(0).unwrap_or(node);
            found.insert(opener.end_byte().saturating_sub(opener.kind().len()), node);
        }
        if cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return found;
            }
        }
    }
}

pub(super) fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).collect()
}

fn field<'a>(node: Node<'a>, name: &str) -> Vec<Node<'a>> {
    node.children_by_field_name(name, &mut node.walk())
        .collect()
}

/// Whether a part of `node` itself is wrong or missing.
fn is_broken(node: Node<'_>) -> bool {
    let is_missing = |child: &Node| child.is_missing() && child.kind() != ";";
    node.has_error() && children(node).iter().any(is_missing)
}

impl<'a> Parser<'a> {
    pub(super) fn range(&self, node: Node<'_>) -> Range<usize> {
        let boundary = |offset| self.text.floor_char_boundary(offset);
        boundary(node.start_byte())..boundary(node.end_byte())
    }

    pub(super) fn source(&self, node: Node<'_>) -> &'a str {
        &self.text[self.range(node)]
    }

    /// The statements among `nodes`.
    pub(super) fn block(&mut self, nodes: impl IntoIterator<Item = Node<'a>>) -> Block {
        let mut block = Block::new();
        for node in nodes.into_iter().filter(|node| node.is_named()) {
            if self.depth >= limits::NESTING {
                let reason = format!(
                    "it nests more than {} levels deep, the limit",
                    limits::NESTING
                );
                return unparsed(reason, self.range(node));
            }
            self.depth += 1;
            block.extend(match node.is_error() {
                true => self.up_to_error(node),
                false => tokens::assemble(self.tokens(node)),
            });
            self.depth -= 1;
        }
        block
    }

    /// A shell runs the lines before a syntax error, and tree-sitter may count them as a part of it.
    fn up_to_error(&mut self, error: Node<'a>) -> Block {
        let parts = children(error);
        let is_whole_line = |part: &&Node| {
            let rest = self.text[self.range(**part).end..].trim_start_matches([' ', '\t']);
            tokens::is_statement(part.kind()) && !part.has_error() && rest.starts_with(['\n', '#'])
        };
        let (lines, rest) = parts.split_at(parts.iter().take_while(is_whole_line).count());
        let start = self.range(*rest.first().unwrap_or(&error)).start;
        let line = self.text[start..].lines().next().unwrap_or_default();
        let mut block = self.block(lines.to_vec());
        block.extend(unparsed(SYNTAX_ERROR.to_owned(), start..start + line.len()));
        block
    }

    /// The form of a statement that is no simple command.
    pub(super) fn compound(&mut self, node: Node<'a>) -> Form {
        let source = self.source(node);
        match node.kind() {
            "test_command" | "compound_statement" if source.starts_with("((") => {
                Form::Arithmetic(self.quoted_word(self.range(node)))
            }
            "test_command" => self.test(node),
            _ if is_broken(node) => Form::Unparsed(SYNTAX_ERROR.to_owned()),
            "compound_statement" | "do_group" => Form::Group(self.block(children(node))),
            "subshell" => Form::Subshell(self.block(children(node))),
            "if_statement" => self.branches(node),
            "case_statement" => self.case(node),
            "for_statement" => self.for_loop(node),
            "c_style_for_statement" => self.counting_loop(node),
            "while_statement" => self.while_loop(node),
            "function_definition" => {
                let name = node
                    .child_by_field_name("name")
                    .map_or("", |name| self.source(name));
                Form::Function(name.to_owned(), Arc::new(self.block(field(node, "body"))))
            }
            _ => Form::Unparsed(SYNTAX_ERROR.to_owned()),
        }
    }

    fn test(&mut self, node: Node<'a>) -> Form {
        let mut words = self.words(self.range(node));
        if !self.source(node).starts_with("[[") {
            return Form::Simple(Vec::new(), words);
        }
        words.pop();
        Form::Test(words.into_iter().skip(1).collect())
    }

    fn branches(&mut self, node: Node<'a>) -> Form {
        let is_clause = |child: &Node| matches!(child.kind(), "elif_clause" | "else_clause");
        let (clauses, own): (Vec<_>, Vec<_>) = children(node).into_iter().partition(is_clause);
        let mut arms = Vec::new();
        for parts in std::iter::once(own).chain(clauses.into_iter().map(children)) {
            let then = parts.iter().position(|part| part.kind() == "then");
            let (condition, body) = parts.split_at(then.unwrap_or(0));
            arms.push((self.block(condition.to_vec()), self.block(body.to_vec())));
        }
        Form::If(arms)
    }

    fn case(&mut self, node: Node<'a>) -> Form {
        let subject = node.child_by_field_name("value").unwrap_or(node);
        let subject = self.word(self.range(subject));
        let mut arms = Vec::new();
        for item in children(node) {
            if item.is_error() {
                return Form::Unparsed(SYNTAX_ERROR.to_owned());
            }
            let parts = children(item);
            let close = parts.iter().position(|part| part.kind() == ")");
            let Some(close) = close.filter(|_| item.kind() == "case_item") else {
                continue;
            };
            let mut patterns = Vec::new();
            for choice in parts[..close].split(|part| matches!(part.kind(), "|" | "(")) {
                patterns.extend(self.words(self.extent(choice)));
            }
            arms.push((patterns, self.block(parts[close..].to_vec())));
        }
        Form::Case(subject, arms)
    }

    /// From the start of the first node to the end of the last.
    fn extent(&self, nodes: &[Node<'a>]) -> Range<usize> {
        match (nodes.first(), nodes.last()) {
            (Some(first), Some(last)) => self.range(*first).start..self.range(*last).end,
            _ => 0..0,
        }
    }

    fn for_loop(&mut self, node: Node<'a>) -> Form {
        let name = node
            .child_by_field_name("variable")
            .map_or("", |name| self.source(name));
        let values = field(node, "value");
        Form::For {
            name: name.to_owned(),
            words: (!values.is_empty()).then(|| self.words(self.extent(&values))),
            body: self.block(field(node, "body")),
        }
    }

    /// `for ((start; condition; step))`.
    fn counting_loop(&mut self, node: Node<'a>) -> Form {
        let [start, condition, step] = ["initializer", "condition", "update"].map(|name| {
            let range = self.extent(&field(node, name));
            alone(Form::Arithmetic(self.quoted_word(range.clone())), range)
        });
        let form = Loop {
            condition,
            step,
            body: self.block(field(node, "body")),
            is_until: false,
            is_negated: false,
            reads_options: false,
        };
        Form::Group(
            start
                .into_iter()
                .chain(alone(Form::While(form), self.range(node)))
                .collect(),
        )
    }

    fn while_loop(&mut self, node: Node<'a>) -> Form {
        let condition = field(node, "condition");
        let header = &self.text[self.extent(&condition)];
        Form::While(Loop {
            is_until: self.source(node).starts_with("until"),
            is_negated: header.contains('!'),
            reads_options: ["$#", "${#}", "$1", "${1", "getopts"]
                .iter()
                .any(|mark| header.contains(mark)),
            condition: self.block(condition),
            step: Block::new(),
            body: self.block(field(node, "body")),
        })
    }
}
