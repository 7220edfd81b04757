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
        let mut moments = Moments::default();
        values.iter().for_each(|&value| moments.add(value));
        moments.estimate()
    }
}

/// All that an estimate needs to know of a sample, kept up by Welford's method.
#[derive(Clone, Copy, Default)]
struct Moments {
    runs: usize,
    sum: f64,
    /// Of the distances from the mean.
    squares: f64,
}

impl Moments {
    fn mean(self) -> f64 {
        self.sum / self.runs as f64
    }

    fn add(&mut self, value: f64) {
        if self.runs > 0 {
            self.squares += (value - self.mean()).powi(2) * self.runs as f64 / (self.runs + 1) as f64;
        }
        self.runs += 1;
        self.sum += value;
    }

    fn estimate(self) -> Option<Estimate> {
        let freedom = self.runs.checked_sub(1)?;
        let margin = (freedom > 0).then(|| t_95(freedom) * (self.squares / freedom as f64 / self.runs as f64).sqrt());
        Some(Estimate { runs: self.runs, mean: self.mean(), margin })
    }
}

/// The runs of one arm so far, by measure.
#[derive(Clone, Default)]
pub(super) struct Sums(Vec<(String, Moments)>);

impl Sums {
    pub fn add(&mut self, outcomes: Outcomes) {
        for (measure, value) in outcomes {
            match self.0.iter_mut().find(|(name, _)| *name == measure) {
                Some((_, moments)) => moments.add(value),
                None => self.0.push_mut((measure, Moments::default())).1.add(value),
            }
        }
    }

    fn estimate(&self, measure: &str) -> Option<Estimate> {
        self.0.iter().find(|(name, _)| name == measure)?.1.estimate()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub measures: Vec<String>,
    /// Each thing that was compared, with an estimate for each measure that it has.
    pub rows: Vec<(String, Vec<Option<Estimate>>)>,
}

impl Table {
    pub(super) fn new(names: impl Iterator<Item = String>, arms: &[Sums]) -> Self {
        let mut measures: Vec<String> = Vec::new();
        for (name, _) in arms.iter().flat_map(|sums| &sums.0) {
            if !measures.contains(name) {
                measures.push(name.clone());
            }
        }
        let estimates = arms.iter().map(|sums| measures.iter().map(|measure| sums.estimate(measure)).collect());
        let rows = names.zip(estimates).collect();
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
