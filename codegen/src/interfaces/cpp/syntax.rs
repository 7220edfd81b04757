//! Names, comments and strings in C++.

use crate::identifiers::{Identifiers, on_one_line};

/// With the namespaces that the header uses, and the macros of the standard library, Windows and Unreal.
const KEYWORDS: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t \
    char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue \
    decltype default delete do double dynamic_cast else enum explicit export extern false final float for friend goto if \
    import inline int long module mutable namespace new noexcept not not_eq nullptr operator or or_eq override private \
    protected public register reinterpret_cast requires return short signed sizeof static static_assert static_cast \
    struct switch template this thread_local throw true try typedef typeid typename typeof union unsigned using virtual \
    void volatile wchar_t while xor xor_eq ethogram std alloca assert errno linux major math_errhandling minor \
    offsetof setjmp stderr stdin stdout unix va_arg va_copy va_end va_start cdecl far interface max min near pascal \
    small check ensure verify";

/// `reserved` holds names apart by spaces.
pub(super) fn scope(reserved: &str) -> Identifiers {
    Identifiers::new(KEYWORDS, reserved)
}

/// A backslash at the end, or the trigraph for one, would make the next line a comment too.
pub(super) fn comment(text: &str) -> String {
    let lines = text.lines().map(|line| on_one_line(line).trim_end_matches(['\\', '/', ' ']).to_owned());
    lines.filter(|line| !line.is_empty()).map(|line| format!("/// {line}\n")).collect()
}

/// In ASCII, so that it is UTF-8 whatever the compiler takes the file to be.
pub(super) fn literal(text: &str) -> String {
    let escaped = text.bytes().map(|byte| match byte {
        b'"' | b'\\' | b'?' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", String::from_iter(escaped))
}

pub(super) fn indented(lines: &str) -> String {
    lines.lines().map(|line| if line.is_empty() { "\n".into() } else { format!("    {line}\n") }).collect()
}

pub(super) fn namespace(name: &str, inside: &str) -> String {
    format!("namespace {name} {{\n{inside}}}  // namespace {name}\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_designers_text_stays_text() {
        assert_eq!(literal("a\"b\\??/\né1"), r#""a\"b\\\?\?/\012\303\2511""#);
        assert_eq!(comment("C:\\ \\\n\nso??/\rint x;??/"), "/// C:\n/// so??/ int x;??\n");
        assert_eq!(scope("").snake("class"), "class_");
    }
}
