//! Means with their 95% intervals.

use super::Outcomes;

/// Student's t for a two-sided 95% interval, by degrees of freedom from 1.
const T_95: [f64; 10] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228];

fn t_95(freedom: usize) -> f64 {
    // Beyond the table, Fisher's expansion is good to three decimals.
    let n = freedom as f64;
    T_95.get(freedom - 1).copied().unwrap_or(1.959_964 + 2.372_272 / n + 2.822_499 / (n * n) + 2.555_85 / (n * n * n))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub runs: usize,
    pub mean: f64,
    /// Half the width of the interval. One run gives none.
    pub margin: Option<f64>,
}

impl Estimate {
    pub fn of(values: &[f64]) -> Option<Self> {
        let (runs, freedom) = (values.len(), values.len().checked_sub(1)?);
        let mean = values.iter().sum::<f64>() / runs as f64;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let margin = (freedom > 0).then(|| t_95(freedom) * (squares / freedom as f64 / runs as f64).sqrt());
        Some(Self { runs, mean, margin })
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub measures: Vec<String>,
    /// Each thing that was compared, with an estimate for each measure that it has.
    pub rows: Vec<(String, Vec<Option<Estimate>>)>,
}

impl Table {
    pub(super) fn new<'a>(arms: impl Iterator<Item = (String, &'a [Outcomes])> + Clone) -> Self {
        let mut measures: Vec<String> = Vec::new();
        for (name, _) in arms.clone().flat_map(|arm| arm.1.first()).flatten() {
            if !measures.contains(name) {
                measures.push(name.clone());
            }
        }
        let estimate = |runs: &[Outcomes], measure: &String| {
            Estimate::of(&runs.iter().flatten().filter(|it| it.0 == *measure).map(|it| it.1).collect::<Vec<_>>())
        };
        let rows = arms.map(|(name, runs)| (name, measures.iter().map(|it| estimate(runs, it)).collect())).collect();
        Self { measures, rows }
    }

    /// A line for each row and measure. It begins with a byte order mark, without which a spreadsheet may garble accents.
    pub fn to_csv(&self) -> String {
        let mut csv = "\u{feff}compared,measure,runs,mean,low_95,high_95\r\n".to_owned();
        for (name, estimates) in &self.rows {
            for (measure, estimate) in self.measures.iter().zip(estimates) {
                let Some(Estimate { runs, mean, margin }) = estimate else { continue };
                let interval = margin.map_or(",".into(), |margin| format!("{},{}", mean - margin, mean + margin));
                csv += &format!("{},{},{runs},{mean},{interval}\r\n", text_cell(name), text_cell(measure));
            }
        }
        csv
    }
}

/// An apostrophe goes before whatever a spreadsheet could take for a formula, a number, a date or a truth value.
fn text_cell(text: &str) -> String {
    const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let lower = text.to_lowercase();
    let is_date = MONTHS.iter().any(|month| lower.starts_with(month)) && lower.contains(|it: char| it.is_ascii_digit());
    let is_safe = text.starts_with(char::is_alphabetic) && !is_date && !matches!(lower.trim(), "true" | "false");
    format!("\"{}{}\"", if is_safe { "" } else { "'" }, text.replace('"', "\"\""))
}
