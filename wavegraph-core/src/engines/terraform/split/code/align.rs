//! Lines up `=` signs and trailing comments, as `tofu fmt` does.

#[derive(Clone, Copy)]
enum Context {
    Quotes,
    /// Inside `${ }`, with this many braces open.
    Interpolation(usize),
    Comment,
}

/// A line in three cells. Heredoc text rides along in `rest`.
#[derive(Default)]
struct Line {
    lead: String,
    /// From the `=` of an attribute whose value ends on this line.
    assignment: String,
    comment: String,
    rest: String,
}

#[derive(Default)]
struct Marks<'a> {
    equals: Option<usize>,
    /// Brackets opened after `equals` and not closed.
    open: isize,
    comment: Option<usize>,
    heredoc: Option<&'a str>,
}

fn scan<'a>(line: &'a str, contexts: &mut Vec<Context>) -> Marks<'a> {
    let bytes = line.as_bytes();
    let mut marks = Marks::default();
    let mut at = 0;
    while at < bytes.len() && marks.comment.is_none() && marks.heredoc.is_none() {
        let context = contexts.last().copied();
        let mut width = 1;
        match (context, &bytes[at..]) {
            (Some(Context::Comment), [b'*', b'/', ..]) | (Some(Context::Quotes), [b'"', ..]) => {
                _ = contexts.pop()
            }
            (
                Some(Context::Quotes),
                [b'\\', ..] | [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..],
            ) => width = 2,
            (Some(Context::Quotes), [b'$' | b'%', b'{', ..]) => {
                contexts.push(Context::Interpolation(0));
                (marks.open, width) = (marks.open + 1, 2);
            }
            (Some(Context::Comment | Context::Quotes), _) => {}
            (_, [b'"', ..]) => contexts.push(Context::Quotes),
            (_, [b'/', b'*', ..]) => contexts.push(Context::Comment),
            (_, [b'#', ..] | [b'/', b'/', ..]) => marks.comment = Some(at),
            (_, [b'<', b'<', ..]) => {
                marks.heredoc = Some(line[at + 2..].trim_start_matches('-').trim())
            }
            (_, [b'=' | b'!' | b'<' | b'>', b'=', ..] | [b'=', b'>', ..]) => width = 2,
            (_, [b'=', ..]) if marks.equals.is_none() => (marks.equals, marks.open) = (Some(at), 0),
            (_, [bracket @ (b'{' | b'}' | b'[' | b']' | b'(' | b')'), ..]) => {
                marks.open += if b"{[(".contains(bracket) { 1 } else { -1 };
                match (contexts.last_mut(), bracket) {
                    (Some(Context::Interpolation(0)), b'}') => _ = contexts.pop(),
                    (Some(Context::Interpolation(depth)), b'}') => *depth -= 1,
                    (Some(Context::Interpolation(depth)), b'{') => *depth += 1,
                    _ => {}
                }
            }
            _ => {}
        }
        at += width;
    }
    marks
}

fn cells(text: &str) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut contexts = Vec::new();
    let mut input = text.split_inclusive('\n');
    while let Some(whole) = input.next() {
        let content = whole.trim_end_matches(['\r', '\n']);
        let marks = scan(content, &mut contexts);
        let comment = marks
            .comment
            .filter(|&at| !content[..at].trim().is_empty())
            .unwrap_or(content.len());
        let equals = marks.equals.filter(|_| marks.open == 0).unwrap_or(comment);
        let [lead, assignment, comment, rest] = [
            &content[..equals],
            &content[equals..comment],
            &content[comment..],
            &whole[content.len()..],
        ]
        .map(str::to_owned);
        let mut line = Line {
            lead,
            assignment,
            comment,
            rest,
        };
        if let Some(marker) = marks.heredoc {
            for inside in input.by_ref() {
                line.rest += inside;
                if inside.trim() == marker {
                    break;
                }
            }
        }
        lines.push(line);
    }
    lines
}

/// In each run of lines that have a cell, joins it to the lead in one column.
fn line_up(lines: &mut [Line], cell: fn(&mut Line) -> &mut String) {
    let has_cell: Vec<bool> = lines
        .iter_mut()
        .map(|line| !cell(line).is_empty())
        .collect();
    let mut start = 0;
    for run in has_cell.chunk_by(|a, b| a == b) {
        let group = &mut lines[start..start + run.len()];
        start += run.len();
        let width = group
            .iter()
            .map(|line| line.lead.trim_end().chars().count())
            .max()
            .unwrap_or_default();
        for line in group.iter_mut().filter(|_| run[0]) {
            let joined = std::mem::take(cell(line));
            line.lead = format!("{:width$} {joined}", line.lead.trim_end());
        }
    }
}

pub(in crate::engines::terraform) fn aligned(text: &str) -> String {
    let mut lines = cells(text);
    line_up(&mut lines, |line| &mut line.assignment);
    line_up(&mut lines, |line| &mut line.comment);
    lines
        .into_iter()
        .flat_map(|line| [line.lead, line.rest])
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn runs_of_single_lines_line_up() {
        let before = "a   = \"x = ${f({ b = \"#\" })}\" # c\nbb = 1 == 2 # d\nccc = [\n]\nh = <<-E\n x   = 1\nE\nlong = 1\n";
        let after = "a  = \"x = ${f({ b = \"#\" })}\" # c\nbb = 1 == 2                  # d\nccc = [\n]\nh    = <<-E\n x   = 1\nE\nlong = 1\n";
        assert_eq!(super::aligned(before), after);
    }
}
