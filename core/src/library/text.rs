//! Free text in the vector space model: words become stems, and documents are compared by the angle between them.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::ops::Bound;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxBuildHasher;

/// Words that say nothing of what a behaviour does.
const FILLERS: [&str; 24] = [
    "a", "an", "and", "are", "as", "at", "be", "by", "for", "from", "in", "is", "it", "its", "of", "on", "or", "that",
    "the", "then", "to", "which", "who", "with",
];
/// A word that is still being typed finds those that it begins, once it is this long.
const SHORTEST_PREFIX: usize = 3;

/// Scripts that put no spaces between words.
fn stands_alone(letter: char) -> bool {
    matches!(letter, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

/// In lower case. `move_to` and `moveTo` are two words each.
fn words(text: &str) -> Vec<String> {
    let (mut words, mut previous) = (Vec::<String>::new(), ' ');
    for letter in text.chars() {
        let joins = previous.is_alphanumeric()
            && !(stands_alone(letter) || stands_alone(previous))
            && !(letter.is_uppercase() && previous.is_lowercase());
        match words.last_mut() {
            _ if !letter.is_alphanumeric() => {}
            Some(word) if joins => word.extend(letter.to_lowercase()),
            _ => words.push(letter.to_lowercase().collect()),
        }
        previous = letter;
    }
    words
}

fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

/// A name in the form in which two spellings of it are equal.
pub(super) fn folded(name: &str) -> String {
    words(name).join(" ")
}

/// The different stems of a short text. It needs no library, so two labels are as alike in any.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Bag(Vec<u64>);

impl Bag {
    pub fn of(text: &str) -> Self {
        let mut stems: Vec<u64> = words(text).iter().map(|word| FxBuildHasher.hash_one(stem(word))).collect();
        if stems.is_empty() && !text.trim().is_empty() {
            stems.push(FxBuildHasher.hash_one(text.trim()));
        }
        stems.sort_unstable();
        stems.dedup();
        Self(stems)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn cosine(&self, other: &Self) -> f64 {
        match self.0.iter().filter(|stem| other.0.contains(stem)).count() {
            0 => 0.0,
            shared => shared as f64 / ((self.0.len() * other.0.len()) as f64).sqrt(),
        }
    }

    /// The share of its stems that any of the others has.
    pub fn found_in(&self, others: &[&Self]) -> f64 {
        let found = self.0.iter().filter(|stem| others.iter().any(|other| other.0.binary_search(stem).is_ok()));
        found.count() as f64 / self.0.len().max(1) as f64
    }
}

/// How often each stem stands in a document.
#[derive(Clone, Debug, Default)]
pub(super) struct Document(BTreeMap<String, f64>);

impl Document {
    pub fn add(&mut self, text: &str, weight: f64) {
        for word in words(text).into_iter().filter(|word| !FILLERS.contains(&word.as_str())) {
            *self.0.entry(stem(&word)).or_default() += weight;
        }
    }
}

/// For each stem, the documents that have it, with its tf-idf weight in each one's unit vector.
#[derive(Default)]
pub(super) struct Index {
    postings: BTreeMap<String, Vec<(usize, f64)>>,
    documents: usize,
}

impl Index {
    pub fn new<'a>(documents: impl ExactSizeIterator<Item = &'a Document>) -> Self {
        let mut index = Self { postings: BTreeMap::new(), documents: documents.len() };
        for (place, document) in documents.enumerate() {
            for (stem, count) in &document.0 {
                index.postings.entry(stem.clone()).or_default().push((place, count.ln_1p()));
            }
        }
        let mut squares = vec![0.0; index.documents];
        for postings in index.postings.values_mut() {
            let rarity = rarity(index.documents, postings.len());
            for (place, weight) in postings {
                *weight *= rarity;
                squares[*place] += *weight * *weight;
            }
        }
        index.postings.values_mut().flatten().for_each(|(place, weight)| *weight /= squares[*place].sqrt());
        index
    }

    /// Each word of a query, with the stems that it stands for.
    fn terms(&self, text: &str) -> BTreeMap<String, Vec<&[(usize, f64)]>> {
        let meanings = |word: &str| match self.postings.get(&stem(word)) {
            Some(postings) => vec![&postings[..]],
            None if word.chars().count() < SHORTEST_PREFIX => Vec::new(),
            None => {
                let later = self.postings.range::<str, _>((Bound::Included(word), Bound::Unbounded));
                later.take_while(|(stem, _)| stem.starts_with(word)).map(|(_, postings)| &postings[..]).collect()
            }
        };
        let telling = words(text).into_iter().filter(|word| !FILLERS.contains(&word.as_str()));
        telling.map(|word| (word.clone(), meanings(&word))).collect()
    }

    /// The cosine between a text and each document.
    pub fn cosines(&self, text: &str) -> Vec<f64> {
        let mut meant: Vec<&[(usize, f64)]> = self.terms(text).into_values().flatten().collect();
        let mut seen = rustc_hash::FxHashSet::default();
        meant.retain(|postings| seen.insert(postings.as_ptr()));
        let weight = |postings: &[(usize, f64)]| rarity(self.documents, postings.len());
        let length = meant.iter().map(|postings| weight(postings).powi(2)).sum::<f64>().sqrt();
        let mut cosines = vec![0.0; self.documents];
        for postings in meant {
            let share = weight(postings) / length;
            postings.iter().for_each(|&(place, own)| cosines[place] = f64::min(1.0, cosines[place] + share * own));
        }
        cosines
    }

    /// The words of a text that a document has.
    pub fn shared(&self, text: &str, document: usize) -> Vec<String> {
        let has = |postings: &&[(usize, f64)]| postings.binary_search_by_key(&document, |posting| posting.0).is_ok();
        self.terms(text).into_iter().filter(|(_, meant)| meant.iter().any(has)).map(|(word, _)| word).collect()
    }
}

fn rarity(documents: usize, having: usize) -> f64 {
    (documents as f64 / having as f64).ln_1p()
}
