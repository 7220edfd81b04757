//! Numbers as spreadsheets write them, in any country.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    pub(super) fn write(self, number: impl ToString) -> String {
        match self {
            Self::Point => number.to_string(),
            Self::Comma => number.to_string().replace('.', ","),
        }
    }

    /// The mark that some cells use, if those that can be read in only one way agree.
    pub(super) fn used_in<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Self> {
        let mut marks = cells.filter_map(|cell| match [Self::Point, Self::Comma].map(|mark| mark.read(cell)) {
            [Some(_), None] => Some(Self::Point),
            [None, Some(_)] => Some(Self::Comma),
            _ => None,
        });
        marks.next().filter(|&first| marks.all(|other| other == first))
    }

    /// The other mark, a space or an apostrophe may stand between thousands.
    fn read(self, text: &str) -> Option<f64> {
        let (decimal, grouping) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let text = text.trim().replace('−', "-");
        let (whole, fraction) = text.split_once(decimal).unwrap_or((&text, ""));
        let groups = Vec::from_iter(whole.split(|it: char| it == grouping || it.is_whitespace() || "'’".contains(it)));
        if let [first, rest @ ..] = &groups[..]
            && !rest.is_empty()
        {
            let first = first.trim_start_matches(['-', '+']);
            if !(1..=3).contains(&first.len()) || first.starts_with('0') || rest.iter().any(|group| group.len() != 3) {
                return None;
            }
        }
        let plain = if fraction.is_empty() { groups.concat() } else { format!("{}.{fraction}", groups.concat()) };
        plain.parse().ok().filter(|number: &f64| number.is_finite())
    }
}

/// `usual` decides what "1,500" means. Otherwise says what is wrong, to follow the text itself.
pub(super) fn read_number(text: &str, usual: Option<DecimalMark>) -> Result<f64, String> {
    match [DecimalMark::Point, DecimalMark::Comma].map(|mark| mark.read(text)) {
        [Some(by_point), Some(by_comma)] if by_point != by_comma => match usual {
            Some(DecimalMark::Comma) => Ok(by_comma),
            None if text.contains(',') => Err(format!("could be {by_point} or {by_comma}. Write it as one of those")),
            Some(DecimalMark::Point) | None => Ok(by_point),
        },
        [Some(number), _] | [_, Some(number)] => Ok(number),
        [None, None] => Err("is not a number".into()),
    }
}
