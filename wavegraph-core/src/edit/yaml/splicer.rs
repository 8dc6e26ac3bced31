//! Works out which bytes an edit touches. Its caller checks the result.

use std::ops::Range;

use serde_json::Value as Json;
use wavegraph_source::{Entry, Form, Node};

use super::emit::{Style, pad};
use super::route::Step;
use crate::edit::splice::{Splice, line_end, line_start};

pub(super) struct YamlSplicer<'a> {
    text: &'a str,
    style: Style,
}

impl<'a> YamlSplicer<'a> {
    pub(super) fn new(text: &'a str, root: &Node) -> YamlSplicer<'a> {
        let mut splicer = YamlSplicer {
            text,
            style: Style::default(),
        };
        let indent = splicer
            .first_indent(root, Node::is_mapping)
            .filter(|&indent| indent > 0)
            .unwrap_or(2);
        let dash_indent = splicer
            .first_indent(root, Node::is_sequence)
            .unwrap_or(indent);
        splicer.style = Style {
            indent,
            dash_indent,
            is_json: false,
        };
        splicer
    }

    /// How far the first block of some sort stands in from its key.
    fn first_indent(&self, node: &Node, is_sort: fn(&Node) -> bool) -> Option<usize> {
        let of_entry = |entry: &Entry| {
            if is_sort(&entry.value) && entry.value.form == Form::Block && !entry.value.shared {
                self.column(self.start(&entry.value))
                    .checked_sub(self.column(entry.key_start as usize))
            } else {
                self.first_indent(&entry.value, is_sort)
            }
        };
        let in_items = || {
            node.items()
                .iter()
                .find_map(|item| self.first_indent(item, is_sort))
        };
        node.entries().iter().find_map(of_entry).or_else(in_items)
    }

    pub(super) fn text_of(&self, node: &Node) -> &'a str {
        &self.text[node.span.range()]
    }

    fn column(&self, offset: usize) -> usize {
        // A later document may start with a byte-order mark, which takes no column.
        self.text[line_start(self.text, offset)..offset]
            .trim_start_matches('\u{feff}')
            .len()
    }

    fn starts_line(&self, offset: usize) -> bool {
        self.text[line_start(self.text, offset)..offset]
            .trim()
            .is_empty()
    }

    /// Where a node starts: for a block list, at its first dash.
    fn start(&self, node: &Node) -> usize {
        let start = node.span.start as usize;
        let is_at_dash = self.text[start..]
            .strip_prefix('-')
            .is_some_and(|rest| rest.starts_with(char::is_whitespace));
        if node.is_sequence() && node.form == Form::Block && !is_at_dash {
            self.dash_before(start)
        } else {
            start
        }
    }

    fn dash_before(&self, offset: usize) -> usize {
        self.text[..offset].rfind('-').unwrap_or(offset)
    }

    /// Where a node's last visible character ends.
    fn end(&self, node: &Node) -> usize {
        node.span.start as usize + self.text_of(node).trim_end().len()
    }

    fn after_colon(&self, entry: &Entry) -> Option<usize> {
        let from = entry.key_start as usize + entry.key.len();
        Some(from + self.text.get(from..)?.find(':')? + 1)
    }

    /// The style inside brackets, where quoted keys or items suggest JSON.
    fn style_in(&self, flow: &Node) -> Style {
        let inside = self
            .text_of(flow)
            .trim_start_matches(|it: char| it.is_whitespace() || "[{".contains(it));
        Style {
            is_json: inside.starts_with('"') || self.text.trim_start().starts_with('{'),
            ..self.style
        }
    }

    /// Puts `value` in place of `node`, which `place` holds.
    pub(super) fn replace(
        &self,
        node: &Node,
        place: Option<(&Node, &Step)>,
        value: &Json,
    ) -> Option<Vec<Splice>> {
        let whole = self.start(node)..self.end(node);
        let Some((holder, Step::Key(key))) = place else {
            let text = match place {
                Some((holder, _)) if holder.form == Form::Flow => {
                    self.inline(node, value, self.style_in(holder))
                }
                _ if value.is_object() || value.is_array() => {
                    self.style.item(value, self.column(whole.start))
                }
                _ => self.inline(node, value, self.style),
            };
            return Some(vec![Splice::replace(whole, text)]);
        };
        let entry = holder.entries().iter().find(|entry| entry.key == *key)?;
        let colon = self.after_colon(entry)?;
        let is_unwritten =
            node.is_null() && !matches!(self.text_of(node), "~" | "null" | "Null" | "NULL");
        let (beside, below) = match holder.form {
            Form::Flow => (
                format!(" {}", self.style_in(holder).flow(value)),
                String::new(),
            ),
            _ => self
                .style
                .after_key(value, self.column(entry.key_start as usize)),
        };
        if below.is_empty()
            && !is_unwritten
            && matches!(node.form, Form::Plain | Form::Quoted | Form::Flow)
        {
            let style = if holder.form == Form::Flow {
                self.style_in(holder)
            } else {
                self.style
            };
            return Some(vec![Splice::replace(
                whole,
                self.inline(node, value, style),
            )]);
        }
        let end = if is_unwritten {
            colon
        } else {
            whole.end.max(colon)
        };
        // A comment beside the key stays there.
        let key_line = colon..line_end(self.text, colon);
        let comment = self.text[key_line.clone()]
            .find(" #")
            .map(|at| colon + at)
            .filter(|_| end > key_line.end);
        let kept = comment.map_or("", |at| &self.text[at..key_line.end]);
        let last = if holder.form == Form::Flow {
            end
        } else {
            line_end(self.text, end)
        };
        Some(vec![Splice::replace(
            colon..last,
            [&beside, kept, &self.text[end..last], &below].concat(),
        )])
    }

    /// A value on one line, in the quotes of the one that it replaces.
    fn inline(&self, old: &Node, value: &Json, style: Style) -> String {
        match (value.as_str(), self.text_of(old).chars().next()) {
            (Some(text), Some('\'')) if !text.contains(char::is_control) => {
                format!("'{}'", text.replace('\'', "''"))
            }
            (Some(_), Some('"')) => value.to_string(),
            _ => style.flow(value),
        }
    }

    /// Ways to add a key to a mapping that has some: before the key that starts at `next`, or else last,
    /// or else before the last.
    pub(super) fn add(
        &self,
        mapping: &Node,
        next: Option<usize>,
        key: &str,
        value: &Json,
    ) -> Vec<Vec<Splice>> {
        let mut ways = Vec::new();
        if mapping.form == Form::Flow {
            let style = self.style_in(mapping);
            let entry = format!("{}: {}", style.string(key), style.flow(value));
            ways.extend(next.map(|next| self.add_before(next, &format!("{entry},"), " ")));
            ways.extend(self.add_in_brackets(mapping, &entry));
            return ways;
        }
        let column = self.column(mapping.span.start as usize);
        let (entry, gap) = (self.style.entry(key, value, column), pad(column));
        ways.extend(next.map(|next| self.add_before(next, &entry, &gap)));
        let end = self.past_inner_comments(line_end(self.text, self.end(mapping)), column);
        ways.push(vec![Splice::insert(end, format!("{gap}{entry}"))]);
        let last = mapping.entries().iter().map(|it| it.key_start).max();
        ways.extend(last.map(|last| self.add_before(last as usize, &entry, &gap)));
        ways
    }

    /// Puts `entry` before the key at `next`, and above the comments and blank lines that lead up to that.
    /// `gap` parts the two if that key does not start its line.
    fn add_before(&self, next: usize, entry: &str, gap: &str) -> Vec<Splice> {
        let mut start = line_start(self.text, next);
        if !self.starts_line(next) || start == 0 {
            return vec![Splice::insert(next, format!("{entry}{gap}"))];
        }
        let indent = &self.text[start..next];
        for line in self.text[..start].split_inclusive('\n').rev() {
            let leads_up = comment_column(line).is_some_and(|it| it <= indent.len());
            if !leads_up && !line.trim().is_empty() {
                break;
            }
            start -= line.len();
        }
        vec![Splice::insert(start, format!("{indent}{entry}\n"))]
    }

    /// From the end of a line to that of the comments below it which stand further in than `column`.
    /// Those belong to the value above them.
    fn past_inner_comments(&self, mut end: usize, column: usize) -> usize {
        while let Some(gap) = self.text[end..].find('\n') {
            let start = end + gap + 1;
            let next_end = line_end(self.text, start);
            if comment_column(&self.text[start..next_end]).is_none_or(|it| it <= column) {
                break;
            }
            end = next_end;
        }
        end
    }

    /// Adds an item to a list that has some.
    pub(super) fn push(&self, list: &Node, item: &Json) -> Option<Vec<Splice>> {
        if list.form == Form::Flow {
            return self.add_in_brackets(list, &self.style_in(list).flow(item));
        }
        let dash = self.start(list);
        let gap = self.text[dash + 1..]
            .bytes()
            .take_while(|&byte| byte == b' ')
            .count()
            .max(1);
        let column = self.column(dash);
        let text = format!(
            "{}-{:gap$}{}",
            pad(column),
            "",
            self.style.item(item, column + 1 + gap)
        );
        Some(vec![Splice::insert(
            line_end(self.text, self.end(list)),
            text,
        )])
    }

    fn add_in_brackets(&self, flow: &Node, text: &str) -> Option<Vec<Splice>> {
        let last = self.children(flow).pop()?;
        let closing = flow.span.end as usize - 1;
        let is_inside = (flow.span.start as usize..=closing).contains(&last.end);
        let end = if is_inside {
            last.end
        } else {
            self.text[..closing].trim_end().len()
        };
        if !is_inside || !self.starts_line(last.start) {
            return Some(vec![Splice::insert(end, format!(", {text}"))]);
        }
        let indent = &self.text[line_start(self.text, last.start)..last.start];
        let line = Splice::insert(
            line_end(self.text, end).min(closing),
            format!("\n{indent}{text}"),
        );
        let has_comma = self.text[end..].trim_start().starts_with(',');
        Some(if has_comma {
            vec![line]
        } else {
            vec![Splice::insert(end, ","), line]
        })
    }

    /// The text of each item, or of each key with its value.
    fn children(&self, holder: &Node) -> Vec<Range<usize>> {
        let of_entry = |entry: &Entry| {
            let colon = self.after_colon(entry).unwrap_or_default();
            let is_empty = entry.value.span.range().is_empty();
            entry.key_start as usize..if is_empty {
                colon
            } else {
                self.end(&entry.value)
            }
        };
        let of_item = |item: &Node| match holder.form {
            Form::Block => self.dash_before(self.start(item))..self.end(item),
            _ => self.start(item)..self.end(item),
        };
        holder
            .entries()
            .iter()
            .map(of_entry)
            .chain(holder.items().iter().map(of_item))
            .collect()
    }

    /// Removes a child of `holder`. Comments on lines of their own above it stay.
    pub(super) fn remove(&self, holder: &Node, step: &Step) -> Option<Vec<Splice>> {
        let index = match step {
            Step::Key(key) => holder
                .entries()
                .iter()
                .position(|entry| entry.key == *key)?,
            Step::Index(index) => *index,
            Step::Inside => return None,
        };
        let children = self.children(holder);
        let child = children.get(index)?.clone();
        let range = if holder.form == Form::Block
            && self.starts_line(child.start)
            && child.start > self.column(child.start)
        {
            let above = self.text[..line_start(self.text, child.start) - 1].trim_end_matches('\r');
            above.len()..line_end(self.text, child.end)
        } else if let Some(next) = children.get(index + 1) {
            child.start..next.start
        } else {
            index
                .checked_sub(1)
                .map_or(child.start, |before| children[before].end)..child.end
        };
        (range.start <= range.end).then(|| vec![Splice::delete(range)])
    }
}

/// Nothing unless the line holds only a comment.
fn comment_column(line: &str) -> Option<usize> {
    let rest = line.trim_start();
    rest.starts_with('#').then_some(line.len() - rest.len())
}
