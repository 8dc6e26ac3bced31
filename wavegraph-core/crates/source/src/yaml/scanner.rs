//! Text to tokens, by the rules of `scannerc.go` in go-yaml.
//!
//! Only a later `:` shows that a value was a key. So each value that could be one is remembered as a
//! candidate, and its tokens are held back until that is settled.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;

use super::cursor::Cursor;
use super::dialects::Oddity;
use super::fault::{Result, syntax};
use super::strings;
use super::token::{self, Kind, Token};
use crate::Form;

pub(super) const TAB_INDENTS: &str = "a tab stands where YAML takes only spaces, which holds on an empty line or before a comment too";
const NO_COLON: &str =
    "this line needs `key: value`, with a space after the colon, or more indentation";

/// How many characters may lie between the start of a key and its colon.
const LONGEST_KEY: usize = 1024;

/// The first offset of each oddity.
#[derive(Default)]
pub(super) struct Oddities(pub(super) Vec<(Oddity, usize)>);

impl Oddities {
    pub(super) fn note(&mut self, oddity: Oddity, offset: usize) {
        if self.0.iter().all(|(known, _)| *known != oddity) {
            self.0.push((oddity, offset));
        }
    }
}

#[derive(Clone, Copy)]
struct Candidate {
    /// How many tokens came before it.
    number: usize,
    start: usize,
    line_start: usize,
    /// It stands in the column of the block around it, where only a key can.
    is_required: bool,
}

pub(super) struct Scanner<'a> {
    cursor: Cursor<'a>,
    queue: VecDeque<Token<'a>>,
    /// The first of `queue` is known to have its place.
    is_settled: bool,
    taken: usize,
    /// For each open block, the first column that lies inside it.
    blocks: Vec<usize>,
    /// How many brackets are open.
    level: usize,
    /// One for each level up to `level`.
    candidates: Vec<Option<Candidate>>,
    may_start_key: bool,
    pub(super) oddities: Oddities,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(text: &'a str, part: Range<usize>) -> Scanner<'a> {
        Scanner {
            cursor: Cursor::new(&text[..part.end], part.start),
            queue: VecDeque::new(),
            is_settled: false,
            taken: 0,
            blocks: Vec::new(),
            level: 0,
            candidates: vec![None],
            may_start_key: true,
            oddities: Oddities::default(),
        }
    }

    pub(super) fn peek(&mut self) -> Result<&Token<'a>> {
        while !self.is_settled {
            self.is_settled = match self.queue.front() {
                Some(first) => !self.may_be_key(first.level)?,
                None => false,
            };
            if !self.is_settled {
                self.scan()?;
            }
        }
        Ok(&self.queue[0])
    }

    pub(super) fn take(&mut self) -> Result<Token<'a>> {
        self.peek()?;
        self.is_settled = false;
        self.taken += 1;
        Ok(self.queue.pop_front().expect("a peek leaves a token"))
    }

    /// Whether the first of the queue, which lies at `level`, may still turn out to start a key.
    fn may_be_key(&mut self, level: usize) -> Result<bool> {
        match self.candidates.get(level) {
            Some(Some(key)) if key.number == self.taken => Ok(self.candidate(level)?.is_some()),
            _ => Ok(false),
        }
    }

    /// The candidate at `level`, unless the cursor has gone too far from it.
    fn candidate(&mut self, level: usize) -> Result<Option<Candidate>> {
        if let Some(key) = self.candidates[level]
            && (key.line_start != self.cursor.line_start
                || self.cursor.at - key.start > LONGEST_KEY
                    && self.cursor.since(key.start).chars().count() > LONGEST_KEY)
        {
            self.drop_candidate(level)?;
        }
        Ok(self.candidates[level])
    }

    fn drop_candidate(&mut self, level: usize) -> Result<()> {
        match self.candidates[level].take() {
            Some(key) if key.is_required => Err(syntax(key.start, NO_COLON)),
            _ => Ok(()),
        }
    }

    /// A value starts at the cursor.
    fn start_value(&mut self) -> Result<()> {
        if self.may_start_key {
            self.drop_candidate(self.level)?;
            self.candidates[self.level] = Some(Candidate {
                number: self.taken + self.queue.len(),
                start: self.cursor.at,
                line_start: self.cursor.line_start,
                is_required: self.level == 0 && self.least() == self.cursor.column() + 1,
            });
        }
        self.may_start_key = false;
        Ok(())
    }

    /// The first column that lies inside the innermost block.
    fn least(&self) -> usize {
        self.blocks.last().copied().unwrap_or(0)
    }

    /// Opens a block in `column`, and says whether it did: there may be one already.
    fn open_block(&mut self, column: usize) -> bool {
        let is_new = self.level == 0 && self.least() <= column;
        if is_new {
            self.blocks.push(column + 1);
        }
        is_new
    }

    /// Closes the blocks that start in column `from` or further in.
    fn close_blocks(&mut self, from: usize) {
        while self.level == 0 && self.least() > from {
            self.blocks.pop();
            self.push_sign(Kind::BlockEnd, 0);
        }
    }

    fn token(&self, kind: Kind, range: Range<usize>, text: Cow<'a, str>) -> Token<'a> {
        Token {
            kind,
            range,
            text,
            level: self.level,
        }
    }

    fn push_sign(&mut self, kind: Kind, length: usize) {
        let start = self.cursor.at;
        self.cursor.at += length;
        self.push_named(kind, start, "");
    }

    fn push_named(&mut self, kind: Kind, start: usize, name: &'a str) {
        let token = self.token(kind, start..self.cursor.at, Cow::Borrowed(name));
        self.queue.push_back(token);
    }

    fn push_scalar(&mut self, form: Form, scalar: strings::Scalar<'a>) {
        let token = self.token(Kind::Scalar(form), scalar.range, scalar.text);
        self.queue.push_back(token);
    }

    /// Adds at least one token to the queue.
    fn scan(&mut self) -> Result<()> {
        self.skip_to_token();
        self.close_blocks(self.cursor.column() + 1);
        let start = self.cursor.at;
        let in_brackets = self.level > 0;
        match self.cursor.peek(0) {
            0 => self.boundary(Kind::End, 0)?,
            b'-' if self.cursor.is_at_marker() => self.boundary(Kind::DocumentStart, 3)?,
            b'.' if self.cursor.is_at_marker() => self.boundary(Kind::DocumentEnd, 3)?,
            b'%' if self.cursor.column() == 0 => {
                self.boundary(Kind::Directive, 0)?;
                token::directive(&mut self.cursor, &mut self.oddities)?;
            }
            b'[' => self.open_brackets(Kind::OpenBracket)?,
            b'{' => self.open_brackets(Kind::OpenBrace)?,
            b']' => self.close_brackets(Kind::CloseBracket)?,
            b'}' => self.close_brackets(Kind::CloseBrace)?,
            b',' => {
                self.drop_candidate(self.level)?;
                self.may_start_key = true;
                self.push_sign(Kind::Comma, 1);
            }
            b'-' if self.cursor.ends_word(1) => self.indicator(Kind::Dash)?,
            b'?' if in_brackets || self.cursor.ends_word(1) => self.indicator(Kind::Key)?,
            b':' if in_brackets || self.cursor.ends_word(1) => self.colon()?,
            b'*' => self.named(Kind::Alias, token::anchor_name)?,
            b'&' => self.named(Kind::Anchor, token::anchor_name)?,
            b'!' => self.named(Kind::Tag, token::tag)?,
            b'|' if !in_brackets => self.block_scalar(Form::Literal)?,
            b'>' if !in_brackets => self.block_scalar(Form::Folded)?,
            b'\'' | b'"' => {
                self.start_value()?;
                let scalar = strings::quoted(&mut self.cursor, &mut self.oddities)?;
                self.push_scalar(Form::Quoted, scalar);
            }
            b'\t' => return Err(syntax(start, TAB_INDENTS)),
            sign @ (b'|' | b'>' | b'%' | b'@' | b'`') => {
                let message = format!("a value that starts with {} needs quotes", char::from(sign));
                return Err(syntax(start, message));
            }
            _ => {
                self.start_value()?;
                let least = self.least();
                let scalar =
                    strings::plain(&mut self.cursor, least, in_brackets, &mut self.oddities)?;
                self.may_start_key = self.cursor.line_start > scalar.range.end;
                self.push_scalar(Form::Plain, scalar);
            }
        }
        Ok(())
    }

    fn skip_to_token(&mut self) {
        loop {
            // Outside brackets, a tab counts as a space only where it cannot be taken for indentation.
            if self.level > 0 || !self.may_start_key {
                self.cursor.skip_blanks();
            } else {
                self.cursor.skip_spaces();
            }
            if self.cursor.peek(0) == b'#' {
                self.skip_comments();
            }
            if self.cursor.take_break().is_none() {
                return;
            }
            self.may_start_key |= self.level == 0;
        }
    }

    /// Passes a comment. If it starts a line or an item, then those that follow it are passed too,
    /// whatever white space lies between them.
    fn skip_comments(&mut self) {
        self.cursor.skip_to_line_end();
        while self.level == 0 && self.may_start_key {
            let mut ahead = Cursor::new(self.cursor.text, self.cursor.at);
            let mut tab = None;
            while ahead.take_break().is_some() {
                ahead.skip_spaces();
                tab = tab.or((ahead.peek(0) == b'\t').then_some(ahead.at));
                ahead.skip_blanks();
            }
            if ahead.peek(0) != b'#' {
                return;
            }
            if let Some(tab) = tab {
                self.oddities.note(Oddity::TabBetweenComments, tab);
            }
            ahead.skip_to_line_end();
            self.cursor = ahead;
        }
    }

    /// What no value reaches across.
    fn boundary(&mut self, kind: Kind, length: usize) -> Result<()> {
        self.close_blocks(0);
        self.drop_candidate(self.level)?;
        if kind == Kind::End {
            self.candidates.fill(None);
        }
        self.may_start_key = false;
        self.push_sign(kind, length);
        Ok(())
    }

    fn open_brackets(&mut self, kind: Kind) -> Result<()> {
        self.start_value()?;
        self.push_sign(kind, 1);
        self.level += 1;
        self.candidates.push(None);
        self.may_start_key = true;
        Ok(())
    }

    fn close_brackets(&mut self, kind: Kind) -> Result<()> {
        self.drop_candidate(self.level)?;
        if self.level > 0 {
            self.level -= 1;
            self.candidates.pop();
        }
        self.may_start_key = false;
        self.push_sign(kind, 1);
        Ok(())
    }

    /// A `-`, a `?`, or a `:` that no key precedes. Each may open a block.
    fn indicator(&mut self, kind: Kind) -> Result<()> {
        if self.level == 0 && !self.may_start_key {
            let message = match kind {
                Kind::Dash => "a list starts on a line of its own, and a lone `-` needs quotes",
                Kind::Key => "a value that starts with `?` needs quotes",
                _ => {
                    "a key cannot start here: check the indentation, or put a value that holds `: ` in quotes"
                }
            };
            return Err(syntax(self.cursor.at, message));
        }
        if self.open_block(self.cursor.column()) {
            let block = match kind {
                Kind::Dash => Kind::BlockSequence,
                _ => Kind::BlockMapping,
            };
            self.push_sign(block, 0);
        }
        self.drop_candidate(self.level)?;
        self.may_start_key = self.level == 0 || kind == Kind::Dash;
        self.push_sign(kind, 1);
        Ok(())
    }

    fn colon(&mut self) -> Result<()> {
        let Some(key) = self.candidate(self.level)? else {
            return self.indicator(Kind::Colon);
        };
        self.candidates[self.level] = None;
        self.insert_before(key, Kind::Key);
        if self.open_block(key.start - key.line_start) {
            self.insert_before(key, Kind::BlockMapping);
        }
        self.may_start_key = false;
        self.push_sign(Kind::Colon, 1);
        Ok(())
    }

    fn insert_before(&mut self, key: Candidate, kind: Kind) {
        let token = self.token(kind, key.start..key.start, Cow::Borrowed(""));
        self.queue.insert(key.number - self.taken, token);
    }

    fn named(&mut self, kind: Kind, read: fn(&mut Cursor<'a>) -> Result<&'a str>) -> Result<()> {
        self.start_value()?;
        let start = self.cursor.at;
        let name = read(&mut self.cursor)?;
        self.push_named(kind, start, name);
        Ok(())
    }

    fn block_scalar(&mut self, form: Form) -> Result<()> {
        self.drop_candidate(self.level)?;
        self.may_start_key = true;
        let least = self.least();
        let scalar = strings::block(&mut self.cursor, least)?;
        self.push_scalar(form, scalar);
        Ok(())
    }
}
