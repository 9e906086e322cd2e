//! Scores passages against a query, with BM25.

use std::{collections::HashMap, sync::LazyLock};

use regex::Regex;
use rust_stemmers::{Algorithm, Stemmer};

use super::split::Passage;

/// BM25's usual constants: how soon repeats of a term stop counting, and how much a long passage is marked down.
const SATURATION: f32 = 1.2;
const LENGTH_PENALTY: f32 = 0.75;
/// A term counts this often in the nearest heading, and once in those above it.
const HEADING_WEIGHT: f32 = 2.0;
const MAX_TERMS: usize = 64;
/// These are rare in some pages, but say nothing of a question's subject.
const QUESTION_WORDS: &str = "a an and are be can did do does for from how i in is it many me much my of on or \
    should that the there this to was what when where which who why with you 的 了 吗 呢 是 什 么 怎 如 何 什么 怎么 如何";

/// A link's target, a run of a script that is written without spaces, or a word.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let unspaced = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}ー";
    Regex::new(&format!(r"\]\([^\s)]*\)|[{unspaced}]+|[\w--[{unspaced}_]]+")).unwrap()
});

/// 0 for a passage that has none of the query's terms.
pub fn scores(text: &str, passages: &[Passage], query: &str) -> Vec<f32> {
    let query = Query::new(query);
    let mut headings = HashMap::new();
    let counted = passages.iter().map(|passage| {
        let (mut counts, length) = query.count_in(&text[passage.bytes.clone()]);
        for (depth, heading) in passage.headings.iter().rev().enumerate() {
            let found: &Vec<f32> = headings.entry(*heading).or_insert_with(|| query.count_in(heading).0);
            let weight = if depth == 0 { HEADING_WEIGHT } else { 1.0 };
            counts.iter_mut().zip(found).for_each(|(count, found)| *count += found * weight);
        }
        (counts, length)
    });
    let counted: Vec<(Vec<f32>, f32)> = counted.collect();
    let total = counted.len() as f32;
    let usual_length = (counted.iter().map(|(_, length)| length).sum::<f32>() / total).max(1.0);
    let rarity = |term: usize| {
        let holders = counted.iter().filter(|(counts, _)| counts[term] > 0.0).count() as f32;
        (1.0 + (total - holders + 0.5) / (holders + 0.5)).ln()
    };
    let rarities: Vec<f32> = (0..query.terms.len()).map(rarity).collect();
    let score = |(counts, length): &(Vec<f32>, f32)| {
        let damping = SATURATION * (1.0 - LENGTH_PENALTY + LENGTH_PENALTY * length / usual_length);
        counts.iter().zip(&rarities).map(|(count, rarity)| rarity * count / (count + damping)).sum()
    };
    counted.iter().map(score).collect()
}

struct Query {
    terms: Vec<String>,
    stemmer: Stemmer,
}

impl Query {
    fn new(text: &str) -> Self {
        let (stemmer, mut words) = (Stemmer::create(Algorithm::English), Vec::new());
        each_word(text, |word| words.push(word.to_owned()));
        let is_subject = |word: &String| !QUESTION_WORDS.split(' ').any(|other| other == word);
        if words.iter().any(is_subject) {
            words.retain(is_subject);
        }
        let mut terms: Vec<String> = words.iter().take(MAX_TERMS).map(|word| stemmer.stem(word).into()).collect();
        terms.sort();
        terms.dedup();
        Self { terms, stemmer }
    }

    /// How often each term occurs, and how many words there are.
    fn count_in(&self, text: &str) -> (Vec<f32>, f32) {
        let (mut counts, mut length) = (vec![0.0; self.terms.len()], 0.0);
        each_word(text, |word| {
            length += 1.0;
            // Stemming is slow, and never changes how a word starts.
            if self.terms.iter().any(|term| term.bytes().zip(word.bytes()).take(2).all(|(one, other)| one == other))
                && let Ok(term) = self.terms.binary_search(&self.stemmer.stem(word).into())
            {
                counts[term] += 1.0;
            }
        });
        (counts, length)
    }
}

/// In a script without spaces, each character and each pair of them counts as a word.
fn each_word(text: &str, mut visit: impl FnMut(&str)) {
    let text = text.to_lowercase();
    for token in TOKEN.find_iter(&text).map(|found| found.as_str()).filter(|token| !token.starts_with(']')) {
        if !token.starts_with(|first| matches!(first, '\u{e00}'..='\u{e7f}' | '\u{2e80}'..='\u{d7ff}')) {
            visit(token);
            continue;
        }
        let mut previous = None;
        for (at, character) in token.char_indices() {
            let end = at + character.len_utf8();
            visit(&token[at..end]);
            previous.replace(at).inspect(|start| visit(&token[*start..end]));
        }
    }
}
