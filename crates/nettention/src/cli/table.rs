//! Plain text in aligned columns.

use nettention_events::excerpt;

/// The characters that are shown of a cell.
const WIDEST: usize = 200;

/// Rows of cells with two spaces between columns.
pub fn aligned(rows: &[Vec<String>]) -> String {
    let cell = |text: &String| excerpt(text, WIDEST);
    let rows: Vec<Vec<String>> = rows.iter().map(|row| row.iter().map(cell).collect()).collect();
    let width = |column| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.chars().count()).max()
    };
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row
            .iter()
            .zip(&widths)
            .map(|(cell, width)| format!("{cell}{}", " ".repeat(width - cell.chars().count())));
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// The size of a reason's effect. Those on a chance get equally many decimals, so that they line up.
pub fn effect(size: f64) -> String {
    if (0.001..1.0).contains(&size) { format!("{size:.3}") } else { nettention_features::rounded(size) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_and_control_characters_stay_text() {
        let rows = [["é", "b"], ["x\n\x1b", ""]].map(|row| row.map(String::from).to_vec());
        assert_eq!(aligned(&rows), "é         b\nx \\u{1b}");
    }
}
