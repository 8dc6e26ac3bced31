//! A place in the text, and the classes of characters that YAML 1.1 tells apart.

/// The bytes that a line break can start with.
pub(super) const BREAK_STARTS: ByteSet = ByteSet::of(b"\n\r\xc2\xe2");

/// A set of bytes that is quick to test.
pub(super) struct ByteSet([bool; 256]);

impl ByteSet {
    const fn of(bytes: &[u8]) -> ByteSet {
        ByteSet([false; 256]).and(bytes)
    }

    pub(super) const fn and(mut self, bytes: &[u8]) -> ByteSet {
        let mut index = 0;
        while index < bytes.len() {
            self.0[bytes[index] as usize] = true;
            index += 1;
        }
        self
    }
}

pub(super) struct Cursor<'a> {
    /// Everything up to the end of what is being read, so that offsets are those of the whole text.
    pub(super) text: &'a str,
    pub(super) at: usize,
    pub(super) line_start: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str, at: usize) -> Cursor<'a> {
        Cursor {
            text,
            at,
            line_start: at,
        }
    }

    /// The byte this far ahead, or 0 past the end. Text that holds a 0 is refused before it is read.
    pub(super) fn peek(&self, ahead: usize) -> u8 {
        let bytes = self.text.as_bytes();
        if self.at + ahead < bytes.len() {
            bytes[self.at + ahead]
        } else {
            0
        }
    }

    /// In bytes, since only ASCII can precede what has a column that matters.
    pub(super) fn column(&self) -> usize {
        self.at - self.line_start
    }

    pub(super) fn since(&self, start: usize) -> &'a str {
        &self.text[start..self.at]
    }

    /// The length of the line break that starts this far ahead, or 0. NEL and Unicode's line and
    /// paragraph separators count.
    pub(super) fn break_length(&self, ahead: usize) -> usize {
        match self.peek(ahead) {
            b'\n' => 1,
            b'\r' => 1 + usize::from(self.peek(ahead + 1) == b'\n'),
            0xc2 if self.peek(ahead + 1) == 0x85 => 2,
            0xe2 if self.peek(ahead + 1) == 0x80 && matches!(self.peek(ahead + 2), 0xa8 | 0xa9) => {
                3
            }
            _ => 0,
        }
    }

    pub(super) fn ends_line(&self, ahead: usize) -> bool {
        self.peek(ahead) == 0 || self.break_length(ahead) > 0
    }

    pub(super) fn ends_word(&self, ahead: usize) -> bool {
        matches!(self.peek(ahead), b' ' | b'\t') || self.ends_line(ahead)
    }

    /// Whether `---` or `...` starts a line here.
    pub(super) fn is_at_marker(&self) -> bool {
        self.at == self.line_start
            && matches!(self.peek(0), b'-' | b'.')
            && self.peek(1) == self.peek(0)
            && self.peek(2) == self.peek(0)
            && self.ends_word(3)
    }

    /// Passes a line break, and returns what it stands for in a value.
    pub(super) fn take_break(&mut self) -> Option<char> {
        let length = self.break_length(0);
        let meaning = match length {
            0 => return None,
            3 if self.peek(2) == 0xa8 => '\u{2028}',
            3 => '\u{2029}',
            _ => '\n',
        };
        self.at += length;
        self.line_start = self.at;
        Some(meaning)
    }

    /// Moves to the next byte of `stops`, or to the end.
    pub(super) fn skip_to(&mut self, stops: &ByteSet) {
        let bytes = self.text.as_bytes();
        let mut at = self.at;
        while at < bytes.len() && !stops.0[bytes[at] as usize] {
            at += 1;
        }
        self.at = at;
    }

    pub(super) fn skip_while(&mut self, test: impl Fn(u8) -> bool) {
        let bytes = self.text.as_bytes();
        let mut at = self.at;
        while at < bytes.len() && test(bytes[at]) {
            at += 1;
        }
        self.at = at;
    }

    pub(super) fn skip_spaces(&mut self) {
        self.skip_while(|byte| byte == b' ');
    }

    pub(super) fn skip_blanks(&mut self) {
        self.skip_while(|byte| byte == b' ' || byte == b'\t');
    }

    pub(super) fn skip_to_line_end(&mut self) {
        loop {
            self.skip_to(&BREAK_STARTS);
            if self.ends_line(0) {
                return;
            }
            self.at += 1;
        }
    }
}
