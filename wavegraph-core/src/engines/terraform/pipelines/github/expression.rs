//! `${{ }}` expressions, as far as the files decide them. Every value is text, and every job and step
//! is taken to succeed.

use rustc_hash::FxHashMap;

/// The deepest nesting that is evaluated.
const NESTING: usize = 32;
/// The longest text that substitution makes, since variables can double each other.
const LONGEST: usize = 1 << 16;
/// How the shell's reader writes what it does not know.
const HOLE: &str = "${?}";
/// The shell's reader takes this variable for the top of the repository.
pub(super) const WORKSPACE: &str = "${GITHUB_WORKSPACE}";

/// Values by their dotted names in lower case, such as `matrix.stack.path`. They may hold holes.
pub(super) type Names = FxHashMap<String, Named>;

#[derive(Clone)]
pub(super) struct Named {
    pub(super) text: String,
    /// Tells one unknown value from another.
    pub(super) written: String,
}

pub(super) enum Condition {
    Holds,
    Fails,
    /// Two conditions with the same text here hold together.
    Open(String),
}

/// `text` with each expression replaced by its value, or by a hole.
pub(super) fn substitute(text: &str, names: &Names) -> String {
    let mut result = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once("${{")
        && let Some((inside, after)) = after.split_once("}}")
    {
        result += before;
        let value = Evaluator::new(inside, names).whole();
        let value = value.filter(|it| result.len() + it.len() <= LONGEST);
        result += value.as_deref().unwrap_or(HOLE);
        rest = after;
    }
    result + rest
}

/// What an `if` comes to.
pub(super) fn condition(text: &str, names: &Names) -> Condition {
    let text = text.trim();
    let inside = text
        .strip_prefix("${{")
        .and_then(|it| it.strip_suffix("}}"));
    let text = inside.unwrap_or(text).trim();
    let mut evaluator = Evaluator::new(text, names);
    match truth(&evaluator.whole()) {
        Some(true) => Condition::Holds,
        Some(false) => Condition::Fails,
        None => Condition::Open(format!("{text}{}", evaluator.used)),
    }
}

/// `None` is unknown.
type Value = Option<String>;

fn known(value: &Value) -> Option<&str> {
    let text = value.as_deref();
    text.filter(|it| !wavegraph_procedures::has_hole(it))
}

fn truth(value: &Value) -> Option<bool> {
    known(value).map(|it| !matches!(it, "" | "false" | "0"))
}

fn boolean(value: Option<bool>) -> Value {
    value.map(|it| it.to_string())
}

struct Evaluator<'a> {
    rest: &'a str,
    names: &'a Names,
    depth: usize,
    /// What the names that it met stand for.
    used: String,
}

impl<'a> Evaluator<'a> {
    fn new(text: &'a str, names: &'a Names) -> Evaluator<'a> {
        Evaluator {
            rest: text,
            names,
            depth: 0,
            used: String::new(),
        }
    }

    fn whole(&mut self) -> Value {
        let value = self.either();
        value.filter(|_| self.rest.trim().is_empty())
    }

    fn eat(&mut self, token: &str) -> bool {
        let after = self.rest.trim_start().strip_prefix(token);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn either(&mut self) -> Value {
        let mut left = self.both();
        while self.eat("||") {
            let right = self.both();
            left = match truth(&left) {
                Some(true) => left,
                Some(false) => right,
                None => None,
            };
        }
        left
    }

    fn both(&mut self) -> Value {
        let mut left = self.comparison();
        while self.eat("&&") {
            let right = self.comparison();
            left = match (truth(&left), truth(&right)) {
                (Some(false), _) => left,
                (Some(true), _) | (None, Some(false)) => right,
                (None, _) => None,
            };
        }
        left
    }

    fn comparison(&mut self) -> Value {
        let left = self.operand();
        let wants_equal = self.eat("==");
        if !wants_equal && !self.eat("!=") {
            return left;
        }
        let right = self.operand();
        let sides = known(&left).zip(known(&right));
        boolean(sides.map(|(left, right)| left.eq_ignore_ascii_case(right) == wants_equal))
    }

    fn operand(&mut self) -> Value {
        if self.depth >= NESTING {
            return None;
        }
        self.depth += 1;
        let value = if self.eat("!") {
            boolean(truth(&self.operand()).map(|it| !it))
        } else if self.eat("(") {
            let inner = self.either();
            self.eat(")").then_some(inner).flatten()
        } else if self.eat("'") {
            self.string()
        } else {
            self.word()
        };
        self.depth -= 1;
        value
    }

    /// What follows an opening quote. Two quotes stand for one.
    fn string(&mut self) -> Value {
        let mut text = String::new();
        loop {
            let (part, rest) = self.rest.split_once('\'')?;
            text += part;
            self.rest = rest;
            let Some(rest) = rest.strip_prefix('\'') else {
                return Some(text);
            };
            text.push('\'');
            self.rest = rest;
        }
    }

    fn word(&mut self) -> Value {
        let text = self.rest.trim_start();
        let is_part = |it: char| it.is_ascii_alphanumeric() || "_-.*".contains(it);
        let (word, rest) = text.split_at(text.find(|it| !is_part(it)).unwrap_or(text.len()));
        self.rest = rest;
        let word = word.to_ascii_lowercase();
        if !self.eat("(") {
            return self.name(word);
        }
        let mut arguments = Vec::new();
        while !self.eat(")") {
            if !arguments.is_empty() && !self.eat(",") {
                return None;
            }
            arguments.push(self.either());
        }
        call(&word, &arguments)
    }

    fn name(&mut self, word: String) -> Value {
        let name = word.strip_prefix("github.event.").unwrap_or(&word);
        if let Some(named) = self.names.get(name) {
            self.used.extend([" ", named.written.as_str()]);
            return Some(named.text.clone());
        }
        match word.split('.').collect::<Vec<_>>()[..] {
            ["needs", _, "result"] | ["steps", _, "outcome" | "conclusion"] => {
                Some("success".to_owned())
            }
            ["github", "workspace"] => Some(WORKSPACE.to_owned()),
            ["null"] => Some(String::new()),
            ["true" | "false"] => Some(word),
            _ => word.parse::<i64>().is_ok().then_some(word),
        }
    }
}

fn call(function: &str, arguments: &[Value]) -> Value {
    let lower = |value| known(value).map(str::to_lowercase);
    match (function, arguments) {
        ("always" | "success", []) => boolean(Some(true)),
        ("failure" | "cancelled", []) => boolean(Some(false)),
        ("contains", [text, part]) => boolean(Some(lower(text)?.contains(&lower(part)?))),
        ("startswith", [text, part]) => boolean(Some(lower(text)?.starts_with(&lower(part)?))),
        ("endswith", [text, part]) => boolean(Some(lower(text)?.ends_with(&lower(part)?))),
        ("format", [pattern, values @ ..]) => {
            let mut text = pattern.clone()?;
            for (number, value) in values.iter().enumerate() {
                let value = value.as_deref().unwrap_or(HOLE);
                let mark = format!("{{{number}}}");
                if text.len() + text.matches(&mark).count() * value.len() > LONGEST {
                    return None;
                }
                text = text.replace(&mark, value);
            }
            Some(text)
        }
        _ => None,
    }
}
