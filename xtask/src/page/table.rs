//! Tables of scores, as Markdown and CSV.

use anyhow::Result;

use super::sample::Sample;

pub enum Entry {
    Text(String),
    /// A measured score, and the paper's.
    Score(Sample, Option<f64>),
}

impl<T: Into<String>> From<T> for Entry {
    fn from(text: T) -> Self {
        Self::Text(text.into())
    }
}

impl Entry {
    fn mean(&self) -> Option<f64> {
        if let Self::Score(sample, _) = self { sample.mean() } else { None }
    }

    fn markdown(&self, best: Option<f64>) -> String {
        match self {
            Self::Text(text) => escaped(text),
            Self::Score(sample, paper) => {
                let bold = if best.is_some() && sample.mean() == best { "**" } else { "" };
                let under = sample.mean().zip(*paper).is_some_and(|(mean, paper)| mean < paper);
                let paper = paper.map_or(String::new(), |paper| format!(" ({paper:.3})"));
                format!("{bold}{}{bold}{paper}{}", sample.text(false), if under { " ▼" } else { "" })
            }
        }
    }
}

/// Keeps a label or a file's name from acting as Markdown.
pub fn escaped(text: &str) -> String {
    let special = |letter| "\\|*`<[".contains(letter);
    text.chars().flat_map(|letter| special(letter).then_some('\\').into_iter().chain([letter])).collect()
}

pub struct Table {
    header: Vec<String>,
    rows: Vec<Vec<Entry>>,
}

impl Table {
    pub fn new(header: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { header: header.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = impl Into<Entry>>) {
        self.rows.push(row.into_iter().map(Into::into).collect());
        assert_eq!(self.rows[self.rows.len() - 1].len(), self.header.len());
    }

    /// Padded, so that it reads well on a terminal too.
    pub fn markdown(&self) -> String {
        let columns = 0..self.header.len();
        let best = |column: usize| {
            let means: Vec<f64> = self.rows.iter().filter_map(|row| row[column].mean()).collect();
            means.iter().copied().reduce(f64::max).filter(|_| means.len() > 1)
        };
        let mut lines = vec![self.header.clone()];
        lines.extend(
            self.rows.iter().map(|row| columns.clone().map(|at| row[at].markdown(best(at))).collect()),
        );
        let widest =
            |at: usize| lines.iter().map(|line: &Vec<String>| line[at].chars().count()).max().unwrap_or(0);
        let widths: Vec<usize> = columns.clone().map(widest).collect();
        lines.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
        let padded = |line: &Vec<String>| {
            line.iter().zip(&widths).map(|(text, &width)| format!("| {text:width$} ")).collect::<String>()
                + "|\n"
        };
        lines.iter().map(padded).collect()
    }

    /// A column of scores becomes three: the mean, the deviation and the paper's value.
    pub fn csv(&self) -> Result<String> {
        let has_scores = |at: usize| self.rows.iter().any(|row| matches!(row[at], Entry::Score(..)));
        let number = |value: Option<f64>| value.map_or(String::new(), |value| format!("{value:.4}"));
        let names = |(at, name): (usize, &String)| {
            let all = [name.clone(), format!("{name} deviation"), format!("{name} paper")];
            all.into_iter().take(if has_scores(at) { 3 } else { 1 })
        };
        let values = |(at, entry): (usize, &Entry)| {
            let all = match entry {
                Entry::Text(text) => [text.clone(), String::new(), String::new()],
                Entry::Score(sample, paper) => [sample.mean(), sample.deviation(), *paper].map(number),
            };
            all.into_iter().take(if has_scores(at) { 3 } else { 1 })
        };
        let header: Vec<String> = self.header.iter().enumerate().flat_map(names).collect();
        let header: Vec<&str> = header.iter().map(String::as_str).collect();
        let mut bytes = Vec::new();
        let rows = self.rows.iter().map(|row| row.iter().enumerate().flat_map(values));
        nettention_io::write_rows(&mut bytes, b',', &header, rows)?;
        Ok(String::from_utf8(bytes)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(values: &[f64]) -> Sample {
        (0..).zip(values.iter().copied()).collect()
    }

    #[test]
    fn a_table_marks_the_best_the_losses_and_the_gaps() {
        let mut table = Table::new(["Method", "AUC"]);
        table.push(["a*".into(), Entry::Score(sample(&[0.8, 0.9]), Some(0.86))]);
        table.push(["b".into(), Entry::Score(sample(&[0.7]), Some(0.7))]);
        table.push(["c".into(), Entry::Score(sample(&[]), Some(0.5))]);
        let expected = "\
| Method | AUC                         |
| ------ | --------------------------- |
| a\\*    | **0.850 ± 0.071** (0.860) ▼ |
| b      | 0.700 (0.700)               |
| c      | not run (0.500)             |
";
        assert_eq!(table.markdown(), expected);
        let lines = [
            "Method,AUC,AUC deviation,AUC paper",
            "a*,0.8500,0.0707,0.8600",
            "b,0.7000,,0.7000",
            "c,,,0.5000",
        ];
        assert!(table.csv().unwrap().lines().eq(lines));
    }
}
