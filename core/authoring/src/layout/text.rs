//! Measuring and wrapping text with no font at hand, so that every view of a graph has the same shape.

use emath::{Vec2, vec2};
use unicode_linebreak::linebreaks;
use unicode_width::UnicodeWidthChar;

/// A size and weight of type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Face {
    Title,
    /// The title of a small node, such as AND.
    Tag,
    Detail,
    /// On a wire or an arrow.
    Label,
    Note,
}

impl Face {
    pub fn size(self) -> f32 {
        match self {
            Self::Title => 14.0,
            Self::Tag | Self::Detail | Self::Label => 11.5,
            Self::Note => 13.0,
        }
    }

    pub fn is_strong(self) -> bool {
        matches!(self, Self::Title | Self::Tag)
    }

    pub fn line_height(self) -> f32 {
        (self.size() * 1.3).round()
    }

    pub fn width(self, text: &str) -> f32 {
        text.chars().map(|letter| self.advance(letter)).sum()
    }

    /// A little more than Inter's advance, and a full square for East Asian scripts and emoji.
    fn advance(self, letter: char) -> f32 {
        let ems = match letter {
            ' ' | 'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ';' | '\'' | '’' | '!' | '·' => 0.29,
            'f' | 'r' | 't' | '(' | ')' | '/' | '|' => 0.4,
            'm' | 'w' | 'M' | 'W' | '@' | '%' | '…' | '→' => 0.95,
            'a'..='z' => 0.6,
            'A'..='Z' => 0.73,
            // Symbols such as ★ and ⚠ take one column of a terminal, but come from the emoji font.
            '\u{2600}'..='\u{2bff}' => 1.05,
            _ if is_wide(letter) => 1.05,
            _ if letter.width() == Some(0) => 0.0,
            _ if letter.is_uppercase() => 0.8,
            _ => 0.67,
        };
        ems * self.size() * if self.is_strong() { 1.0 } else { 0.96 }
    }
}

fn is_wide(letter: char) -> bool {
    letter.width().is_some_and(|columns| columns > 1)
}

/// The last place up to `end` at which a line may end.
///
/// Narrow scripts break only between the words of a name, so that `m/s` or `a|b` stays whole. Wide ones have no spaces,
/// and Unicode's rules say where they break.
fn last_break(text: &str, end: usize) -> Option<usize> {
    let between_words = text[..end].rfind([' ', '_', '-']).map(|gap| gap + 1);
    let allowed = linebreaks(text).map(|(at, _)| at).take_while(|&at| at <= end);
    let beside_wide = allowed.filter(|&at| text[..at].ends_with(is_wide) || text[at..].starts_with(is_wide)).last();
    between_words.max(beside_wide)
}

/// Lines of text in one face.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub face: Face,
    pub lines: Vec<String>,
    pub size: Vec2,
}

impl Block {
    pub fn empty(face: Face) -> Self {
        Self { face, lines: Vec::new(), size: Vec2::ZERO }
    }

    pub fn wrapped(face: Face, text: &str, max_width: f32, max_lines: usize) -> Self {
        let mut block = Self::empty(face);
        block.append(text, max_width, max_lines);
        block
    }

    /// Breaks between words where it can. What does not fit in `max_lines` more lines becomes an ellipsis.
    pub fn append(&mut self, text: &str, max_width: f32, max_lines: usize) {
        let mut rest = text.trim();
        for lines_left in (0..max_lines).rev() {
            if rest.is_empty() {
                break;
            }
            let mut end = self.fitting(rest, max_width);
            let cut_off = end < rest.len() && lines_left == 0;
            if cut_off {
                end = self.fitting(rest, max_width - self.face.width("…"));
            } else if !rest[end..].starts_with(char::is_whitespace) && end < rest.len() {
                end = last_break(rest, end).unwrap_or(end);
            }
            let mut line = rest[..end].trim_end().replace(char::is_control, " ");
            if cut_off {
                line.push('…');
            }
            self.size = vec2(self.size.x.max(self.face.width(&line)), self.size.y + self.face.line_height());
            self.lines.push(line);
            rest = rest[end..].trim_start();
        }
    }

    /// How many bytes of `text` fit on one line.
    fn fitting(&self, text: &str, max_width: f32) -> usize {
        let mut width = 0.0;
        let overflows = |&(_, letter): &(usize, char)| {
            width += self.face.advance(letter);
            letter == '\n' || width > max_width
        };
        text.char_indices().find(overflows).map_or(text.len(), |(end, _)| end)
    }
}
