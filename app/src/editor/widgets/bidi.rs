//! Right-to-left text. egui shapes each Arabic or Hebrew word correctly, but sets the words from left to right.

use std::borrow::Cow;

use unicode_bidi::{BidiClass, ParagraphBidiInfo, bidi_class};

/// One line with its words in the order in which they are seen.
pub fn as_seen(line: &str) -> Cow<'_, str> {
    as_seen_below(line, line)
}

/// A line of a wrapped text, whose first line gives the direction of them all.
pub fn as_seen_below<'a>(first: &str, line: &'a str) -> Cow<'a, str> {
    let is_reversed = |letter: char| matches!(bidi_class(letter), BidiClass::R | BidiClass::AL);
    if line.is_ascii() || !line.chars().any(is_reversed) {
        return line.into();
    }
    let direction = ParagraphBidiInfo::new(first, None).paragraph_level;
    let (levels, runs) = ParagraphBidiInfo::new(line, Some(direction)).visual_runs(0..line.len());
    let in_word = |letter: char| is_reversed(letter) || bidi_class(letter) == BidiClass::NSM;
    let mut seen = String::with_capacity(line.len());
    for run in runs {
        if levels[run.start].is_ltr() {
            seen.push_str(&line[run]);
            continue;
        }
        let letters: Vec<char> = line[run].chars().collect();
        seen.extend(
            letters.chunk_by(|&a, &b| in_word(a) && in_word(b)).rev().flatten().map(|&letter| mirrored(letter)),
        );
    }
    seen.into()
}

fn mirrored(letter: char) -> char {
    let pairs = [('(', ')'), ('[', ']'), ('{', '}'), ('<', '>'), ('«', '»'), ('→', '←')];
    let other = |(a, b): (char, char)| (letter == a).then_some(b).or((letter == b).then_some(a));
    pairs.into_iter().find_map(other).unwrap_or(letter)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_change_places_and_keep_their_letters() {
        let words = |line: &str| as_seen(line).split(' ').map(str::to_owned).collect::<Vec<_>>();
        let (first, second) = ("שלום", "עולם");
        assert_eq!(words(&format!("{first} {second} 12")), ["12", second, first]);
        assert_eq!(words(&format!("on {first} {second} now")), ["on", second, first, "now"]);
        assert_eq!(words(&format!("{first} ({second})")), [&*format!("({second})"), first]);
        let second_line = format!("{first}: when it ends");
        assert_eq!(as_seen_below("from", &second_line), second_line);
        assert_eq!(as_seen("Поиск еды"), "Поиск еды");
    }
}
