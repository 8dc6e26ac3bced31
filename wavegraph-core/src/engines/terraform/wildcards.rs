//! Matches many texts with many patterns, without trying every pair.
//!
//! A word of a pattern that touches no `*` is a word of every text that fits it. So only the pairs
//! that share the pattern's rarest such word are tried.

use rustc_hash::FxHashMap;
use wavegraph_graph::matches_pattern;

/// Texts, in which `*` may stand for any run of characters, each with a state's number.
#[derive(Default)]
pub(super) struct Wildcards {
    entries: Vec<(String, usize)>,
    /// The positions of the entries that have each word.
    by_word: FxHashMap<String, Vec<usize>>,
    /// Each entry once: under its rarest whole word, or else under `""`.
    by_rarest_word: FxHashMap<String, Vec<usize>>,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

fn whole_words(pattern: &str) -> impl Iterator<Item = &str> {
    pattern
        .split(|letter: char| !letter.is_alphanumeric() && letter != '*')
        .filter(|word| !word.is_empty() && !word.contains('*'))
}

impl Wildcards {
    pub(super) fn new(entries: Vec<(String, usize)>) -> Wildcards {
        let mut index = Wildcards::default();
        for (position, (text, _)) in entries.iter().enumerate() {
            for word in words(text) {
                index.by_word.entry(word.into()).or_default().push(position);
            }
        }
        for (position, (text, _)) in entries.iter().enumerate() {
            let word = index.rarest_word(text).unwrap_or_default().to_owned();
            index.by_rarest_word.entry(word).or_default().push(position);
        }
        Wildcards { entries, ..index }
    }

    fn with_word(&self, word: &str) -> &[usize] {
        self.by_word.get(word).map_or(&[], Vec::as_slice)
    }

    fn rarest_word<'a>(&self, pattern: &'a str) -> Option<&'a str> {
        whole_words(pattern).min_by_key(|word| self.with_word(word).len())
    }

    /// The states whose text fits `pattern`, some perhaps twice.
    pub(super) fn fitting(&self, pattern: &str) -> Vec<usize> {
        let tried: Vec<&(String, usize)> = match self.rarest_word(pattern) {
            Some(word) => self
                .with_word(word)
                .iter()
                .map(|&at| &self.entries[at])
                .collect(),
            None => self.entries.iter().collect(),
        };
        let fitting = tried
            .into_iter()
            .filter(|(text, _)| matches_pattern(pattern, text));
        fitting.map(|(_, state)| *state).collect()
    }

    /// The states with the longest patterns that `text` fits, some perhaps twice.
    pub(super) fn covering(&self, text: &str) -> Vec<usize> {
        let lists = words(text)
            .chain([""])
            .filter_map(|word| self.by_rarest_word.get(word));
        let mut found: Vec<_> = lists.flatten().map(|&at| &self.entries[at]).collect();
        found.retain(|(pattern, _)| matches_pattern(pattern, text));
        let longest = found.iter().map(|(pattern, _)| pattern.len()).max();
        found.retain(|(pattern, _)| Some(pattern.len()) == longest);
        found.into_iter().map(|(_, state)| *state).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Wildcards;

    #[test]
    fn words_that_touch_a_star_still_match_longer_ones() {
        let texts = ["s3://b/prod-net", "s3://b/*/dns", "s3://b/net*", "*"];
        let index = Wildcards::new(texts.map(str::to_owned).into_iter().zip(0..).collect());
        assert_eq!(index.fitting("s3://b/pro*-net"), [0]);
        assert_eq!(index.fitting("*dns"), [1]);
        assert_eq!(index.covering("s3://b/eu/dns"), [1]);
        assert_eq!(index.covering("s3://b/network"), [2]);
        assert_eq!(index.covering("gcs://other"), [3]);
    }
}
