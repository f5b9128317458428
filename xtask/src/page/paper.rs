//! The figures that the papers print.

const NETTENTION: &str = include_str!("../../paper/nettention.csv");
const AVGAE: &str = include_str!("../../paper/avgae.csv");

/// The paper's data sets, by name and title.
pub const DATA_SETS: [(&str, &str); 4] =
    [("cora", "Cora"), ("citeseer", "Citeseer"), ("wiki", "Wiki"), ("pubmed", "PubMed")];

/// Nodes, edges, attributes and classes in Table I.
pub fn counts(data: &str) -> [usize; 4] {
    match data {
        "cora" => [2708, 5278, 1433, 7],
        "citeseer" => [3312, 4660, 3703, 6],
        "wiki" => [2405, 12761, 4973, 17],
        _ => [19717, 44338, 500, 3],
    }
}

/// A cell of NETTENTION's Tables II and III.
pub fn nettention(data: &str, row: &str, score: &str) -> Option<f64> {
    look_up(NETTENTION, data, row, score)
}

/// A cell of AVGAE's Table 1.
pub fn avgae(data: &str, row: &str, score: &str) -> Option<f64> {
    look_up(AVGAE, data, row, score)
}

fn look_up(table: &str, data: &str, row: &str, score: &str) -> Option<f64> {
    let method = row.trim_end_matches("-paper");
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    let column = reader.headers().ok()?.iter().position(|name| name == score)?;
    reader.records().flatten().find(|line| &line[0] == data && &line[1] == method)?[column].parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::page::rows::baseline_names;

    #[test]
    fn every_row_of_the_paper_is_found() {
        for (data, _) in DATA_SETS {
            assert!(baseline_names().all(|row| nettention(data, row, "AUC").is_some()));
        }
        assert_eq!(nettention("wiki", "nettention-paper", "Macro-F1 10%"), Some(0.63));
        assert_eq!(nettention("cora", "attributes", "Micro-F1 50%"), Some(0.8421));
        assert_eq!(avgae("citeseer", "vgae", "AP"), Some(0.62));
        assert_eq!(nettention("cora", "smoothed", "AUC"), None);
    }
}
