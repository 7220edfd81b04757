//! Values as words: a letter, and then whole numbers with commas between them.
//!
//! | Word | Is |
//! |---|---|
//! | `n`, `h7` | Nothing, and a thing |
//! | `y0`, `y1` | No and yes |
//! | `w-3` | A whole number |
//! | `f1065353216` | A number, by its 32 bits |
//! | `c2` | An option, by its place |
//! | `t72,105` | A text, by its UTF-8 bytes |
//! | `p0,0,0` | A position, as three numbers |

use ethogram_runtime::{Program, TextId, Thing, Value};

pub fn word_of(program: &Program, value: Value) -> String {
    match value {
        Value::YesNo(yes) => format!("y{}", u8::from(yes)),
        Value::Whole(whole) => format!("w{whole}"),
        Value::Number(number) => format!("f{}", number.to_bits()),
        Value::Choice(option) => format!("c{option}"),
        Value::Text(_) => format!("t{}", with_commas(program.text(value).bytes())),
        Value::Thing(Thing(thing)) => format!("h{thing}"),
        Value::Position(axes) => format!("p{}", with_commas(axes.map(f32::to_bits))),
        _ => "n".into(),
    }
}

fn with_commas(numbers: impl IntoIterator<Item = impl ToString>) -> String {
    Vec::from_iter(numbers.into_iter().map(|number| number.to_string())).join(",")
}

pub fn value_of(program: &Program, word: &str) -> Option<Value> {
    let (letter, rest) = word.split_at_checked(1)?;
    let parts = || rest.split(',').filter(|part| !part.is_empty());
    let number = |bits: &str| bits.parse().ok().map(f32::from_bits);
    Some(match letter {
        "n" => Value::Nothing,
        "y" => Value::YesNo(rest == "1"),
        "w" => Value::Whole(rest.parse().ok()?),
        "f" => Value::Number(number(rest)?),
        "c" => Value::Choice(rest.parse().ok()?),
        "h" => Value::Thing(Thing(rest.parse().ok()?)),
        "p" => Value::Position(parts().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()?),
        "t" => {
            let bytes: Vec<u8> = parts().map(|byte| byte.parse().ok()).collect::<Option<_>>()?;
            let place = program.definition().texts.iter().position(|text| text.as_bytes() == bytes)?;
            Value::Text(TextId(place as u32))
        }
        _ => return None,
    })
}
