//! Splits an expression's text into tokens.

use std::ops::Range;

use super::SyntaxError;

pub(super) const KEYWORDS: [&str; 12] =
    ["and", "or", "not", "if", "then", "else", "yes", "no", "true", "false", "nothing", "it"];

/// Longer symbols come first, so that `<=` is not read as `<`.
const SYMBOLS: [(&str, &str); 22] = [
    ("<=", "<="),
    (">=", ">="),
    ("==", "="),
    ("!=", "!="),
    ("&&", "and"),
    ("||", "or"),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
    ("!", "not"),
    ("<", "<"),
    (">", ">"),
    ("=", "="),
    ("+", "+"),
    ("-", "-"),
    ("*", "*"),
    ("/", "/"),
    ("%", "%"),
    ("(", "("),
    (")", ")"),
    (",", ","),
    (".", "."),
];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    /// A keyword or symbol, in its usual spelling.
    Mark(&'static str),
    Name(String),
    Text(String),
    Digits(&'a str),
    End,
}

pub(super) fn starts_name(letter: char) -> bool {
    letter.is_alphabetic() || letter == '_'
}

pub(super) fn continues_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The last token is always [`Token::End`].
pub(super) fn tokens(text: &str) -> Result<Vec<(Token<'_>, Range<usize>)>, SyntaxError> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let at = text.len() - rest.len();
        let (token, length) = if starts_name(first) {
            let word = &rest[..rest.find(|letter| !continues_name(letter)).unwrap_or(rest.len())];
            let keyword = KEYWORDS.into_iter().find(|&keyword| keyword == word);
            (keyword.map_or_else(|| Token::Name(word.to_owned()), Token::Mark), word.len())
        } else if let Some(length) = number_length(rest) {
            (Token::Digits(&rest[..length]), length)
        } else if first == '"' || first == '`' {
            let unclosed = || SyntaxError::new(format!("This needs a closing {first}."), "", at..text.len());
            let (content, length) = quoted(rest, first).ok_or_else(unclosed)?;
            (if first == '"' { Token::Text(content) } else { Token::Name(content) }, length)
        } else if let Some((written, mark)) = SYMBOLS.into_iter().find(|(written, _)| rest.starts_with(written)) {
            (Token::Mark(mark), written.len())
        } else {
            return Err(SyntaxError::new(
                format!("“{first}” means nothing here."),
                "Remove it.",
                at..at + first.len_utf8(),
            ));
        };
        tokens.push((token, at..at + length));
        rest = rest[length..].trim_start();
    }
    tokens.push((Token::End, text.len()..text.len()));
    Ok(tokens)
}

/// The bytes of each name in a text that can be read.
pub fn name_spans(text: &str) -> Vec<Range<usize>> {
    let tokens = tokens(text).unwrap_or_default().into_iter();
    tokens.filter_map(|(token, span)| matches!(token, Token::Name(_)).then_some(span)).collect()
}

fn number_length(text: &str) -> Option<usize> {
    let digits_from = |at: usize| text[at..].bytes().take_while(u8::is_ascii_digit).count();
    let mut length = digits_from(0);
    if text[length..].starts_with('.') && digits_from(length + 1) > 0 {
        length += 1 + digits_from(length + 1);
    }
    if length > 0 && text[length..].starts_with(['e', 'E']) {
        let exponent = length + 1 + usize::from(text[length + 1..].starts_with(['+', '-']));
        if digits_from(exponent) > 0 {
            length = exponent + digits_from(exponent);
        }
    }
    (length > 0).then_some(length)
}

/// What stands between two quotes, and the length of the whole.
fn quoted(text: &str, quote: char) -> Option<(String, usize)> {
    let mut content = String::new();
    let mut letters = text.char_indices().skip(1);
    loop {
        match letters.next()? {
            (at, letter) if letter == quote => return Some((content, at + 1)),
            (_, '\\') => content.push(match letters.next()?.1 {
                'n' => '\n',
                escaped => escaped,
            }),
            (_, letter) => content.push(letter),
        }
    }
}
