//! The items of a justfile. Expressions stay tokens until they are needed.

use wavegraph_source::{SourceFile, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Name(String),
    Text(String),
    /// A command in backticks.
    Command(String),
    Symbol(&'static str),
}

/// Longer ones first.
const SYMBOLS: [&str; 24] = [
    ":=", "::", "==", "!=", "=~", "&&", "||", ":", "=", "+", "/", "*", "$", "@", "?", ",", "(",
    ")", "[", "]", "{", "}", "!", "-",
];

#[derive(Default)]
pub(crate) struct Justfile {
    /// Each name and expression, and whether it is exported.
    pub(super) variables: Vec<(String, Vec<Token>, bool)>,
    pub(super) settings: Vec<(String, Vec<Token>)>,
    pub(super) recipes: Vec<Recipe>,
    pub(super) aliases: Vec<(String, String)>,
    pub(super) imports: Vec<String>,
    /// Each name, with its path if it has one.
    pub(super) modules: Vec<(String, Option<String>)>,
}

pub(super) struct Recipe {
    pub(super) name: String,
    pub(super) span: Span,
    /// Each name, with its first text.
    pub(super) attributes: Vec<(String, String)>,
    pub(super) parameters: Vec<Parameter>,
    /// What follows the colon.
    pub(super) dependencies: Vec<Token>,
    /// Each line, without the indentation that they share.
    pub(super) body: Vec<Span>,
}

#[derive(Default)]
pub(super) struct Parameter {
    pub(super) name: String,
    pub(super) default: Vec<Token>,
    pub(super) is_exported: bool,
    /// `*` or `+`.
    pub(super) repetition: Option<&'static str>,
}

impl Recipe {
    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes
            .iter()
            .find(|(other, _)| other == name)
            .map(|(_, text)| text.as_str())
    }
}

/// Takes the tokens up to the first line break outside brackets, or up to `}}`.
pub(super) fn tokens(rest: &mut &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut depth = 0_usize;
    while let Some(next) = rest.chars().next() {
        if depth == 0 && (next == '\n' || rest.starts_with("}}")) {
            break;
        }
        let is_in_name = |next: char| next.is_ascii_alphanumeric() || next == '_' || next == '-';
        let mut length = next.len_utf8();
        if next == '#' {
            length = rest.find('\n').unwrap_or(rest.len());
        } else if next == '\\' {
            length = rest.find('\n').map_or(1, |end| end + 1);
        } else if matches!(next, '"' | '\'' | '`') {
            tokens.push(quotation(rest, next));
            continue;
        } else if is_in_name(next) && next != '-' {
            length = rest.find(|next| !is_in_name(next)).unwrap_or(rest.len());
            // `x"…"` and `f"…"` are read as plain texts.
            if length > 1 || !matches!(next, 'x' | 'f') || !rest[1..].starts_with(['"', '\'']) {
                tokens.push(Token::Name(rest[..length].to_owned()));
            }
        } else if let Some(symbol) = SYMBOLS.into_iter().find(|symbol| rest.starts_with(symbol)) {
            depth = (depth + usize::from("([{".contains(symbol)))
                .saturating_sub(usize::from(")]}".contains(symbol)));
            length = symbol.len();
            tokens.push(Token::Symbol(symbol));
        }
        *rest = &rest[length..];
    }
    tokens
}

fn quotation(rest: &mut &str, quote: char) -> Token {
    let triple = quote.to_string().repeat(3);
    let delimiter = if rest.starts_with(&triple) {
        &triple
    } else {
        &triple[..1]
    };
    let mut characters = rest[delimiter.len()..].chars();
    let mut text = String::new();
    while !characters.as_str().starts_with(delimiter) {
        match characters.next() {
            None => break,
            Some('\r') => {}
            Some('\\') if quote == '"' => text.extend(
                characters
                    .next()
                    .map(|next| if next == 'n' { '\n' } else { next }),
            ),
            Some(next) => text.push(next),
        }
    }
    *rest = characters
        .as_str()
        .strip_prefix(delimiter)
        .unwrap_or_default();
    if quote == '`' {
        Token::Command(text)
    } else {
        Token::Text(text)
    }
}

fn take_line<'a>(rest: &mut &'a str) -> &'a str {
    let (line, after) = rest.split_once('\n').unwrap_or((rest, &rest[rest.len()..]));
    *rest = after;
    line.trim_end_matches('\r')
}

pub(super) fn parse(file: &SourceFile) -> Justfile {
    use Token::{Name, Symbol, Text};
    let mut justfile = Justfile::default();
    let mut attributes = Vec::new();
    let mut rest = file.text.as_str();
    while !rest.is_empty() {
        let span = file.span_of(take_line(&mut { rest }));
        let mut line = tokens(&mut rest);
        take_line(&mut rest);
        if line.get(1) == Some(&Symbol("?")) {
            line.remove(1);
        }
        match line.as_slice() {
            [] => continue,
            [Symbol("["), inner @ ..] => {
                attributes.extend(
                    inner
                        .split(|token| *token == Symbol(","))
                        .filter_map(attribute),
                );
                continue;
            }
            [Name(name), Symbol(":="), value @ ..] => {
                justfile
                    .variables
                    .push((name.clone(), value.to_vec(), false))
            }
            [Name(keyword), Name(name), Symbol(":="), value @ ..] => {
                match (keyword.as_str(), value) {
                    ("set", _) => justfile.settings.push((name.clone(), value.to_vec())),
                    ("alias", _) => justfile
                        .aliases
                        .push((name.clone(), take_path(&mut { value }))),
                    _ => {
                        justfile
                            .variables
                            .push((name.clone(), value.to_vec(), keyword == "export"))
                    }
                }
            }
            [Name(keyword), Name(name)] if keyword == "set" => {
                justfile.settings.push((name.clone(), Vec::new()))
            }
            [Name(keyword), Text(path)] if keyword == "import" => {
                justfile.imports.push(path.clone())
            }
            [Name(keyword), Name(name)] if keyword == "mod" => {
                justfile.modules.push((name.clone(), None))
            }
            [Name(keyword), Name(name), Text(path)] if keyword == "mod" => {
                justfile.modules.push((name.clone(), Some(path.clone())))
            }
            [Symbol("@"), Name(name), header @ ..] | [Name(name), header @ ..] => {
                let colon = header
                    .iter()
                    .position(|token| *token == Symbol(":"))
                    .unwrap_or(header.len());
                justfile.recipes.push(Recipe {
                    name: name.clone(),
                    span,
                    attributes: std::mem::take(&mut attributes),
                    parameters: parameters(&header[..colon]),
                    dependencies: header.get(colon + 1..).unwrap_or_default().to_vec(),
                    body: body(file, &mut rest),
                });
            }
            _ => {}
        }
        attributes.clear();
    }
    justfile
}

/// Takes `a` or `a::b`.
pub(super) fn take_path(tokens: &mut &[Token]) -> String {
    let mut path = String::new();
    while let Some(Token::Name(name)) = tokens.split_off_first() {
        path.push_str(name);
        let [Token::Symbol("::"), rest @ ..] = *tokens else {
            break;
        };
        path.push_str("::");
        *tokens = rest;
    }
    path
}

fn attribute(tokens: &[Token]) -> Option<(String, String)> {
    match tokens {
        [Token::Name(name), _, Token::Text(text), ..] => Some((name.clone(), text.clone())),
        [Token::Name(name), ..] => Some((name.clone(), String::new())),
        _ => None,
    }
}

fn parameters(mut tokens: &[Token]) -> Vec<Parameter> {
    let mut parameters: Vec<Parameter> = Vec::new();
    let mut next = Parameter::default();
    while let Some(token) = tokens.split_off_first() {
        match (token, parameters.last_mut()) {
            (Token::Symbol("$"), _) => next.is_exported = true,
            (Token::Symbol(symbol @ ("*" | "+")), _) => next.repetition = Some(symbol),
            (Token::Symbol("="), Some(last)) => {
                let (default, rest) = tokens.split_at(value_length(tokens));
                (last.default, tokens) = (default.to_vec(), rest);
            }
            (Token::Name(name), _) => parameters.push(Parameter {
                name: name.clone(),
                ..std::mem::take(&mut next)
            }),
            _ => {}
        }
    }
    parameters
}

/// The number of tokens in the value that `tokens` start with: one, a call, or something in parentheses.
fn value_length(tokens: &[Token]) -> usize {
    let name = usize::from(matches!(tokens, [Token::Name(_), Token::Symbol("("), ..]));
    let mut depth = 0;
    let last = tokens[name..].iter().position(|token| {
        depth += i32::from(*token == Token::Symbol("(")) - i32::from(*token == Token::Symbol(")"));
        depth <= 0
    });
    last.map_or(tokens.len(), |last| name + last + 1)
}

fn body(file: &SourceFile, rest: &mut &str) -> Vec<Span> {
    let mut lines = Vec::new();
    let mut indentation = None;
    while rest.starts_with([' ', '\t', '\n', '\r']) {
        let line = take_line(rest);
        if !line.trim().is_empty() {
            let indentation =
                *indentation.get_or_insert(&line[..line.len() - line.trim_start().len()]);
            lines.push(file.span_of(line.strip_prefix(indentation).unwrap_or(line)));
        }
    }
    lines
}
