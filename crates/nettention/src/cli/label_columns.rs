//! The columns that `classify` and `predict` share.

use ndarray::ArrayView1;

/// With more labels than this, a column for each would swamp the file.
const MOST_COLUMNS: usize = 50;

/// `id`, the label, `guessed` and `others`. A label that is called as one of those is called `label`.
pub fn header(label: &str, others: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut header: Vec<String> =
        ["id", "label", "guessed"].map(String::from).into_iter().chain(others).collect();
    if !header.iter().any(|name| name == label) {
        header[1] = label.into();
    }
    header
}

/// `probability`, and `p(NAME)` for each name.
pub fn probability_names(names: &[String]) -> impl Iterator<Item = String> {
    let each = names.iter().filter(|_| names.len() <= MOST_COLUMNS).map(|name| format!("p({name})"));
    ["probability".into()].into_iter().chain(each)
}

/// The cells below [`probability_names`].
pub fn probability_cells(whole: f32, each: ArrayView1<f32>) -> impl Iterator<Item = String> {
    let count = if each.len() <= MOST_COLUMNS { each.len() } else { 0 };
    [whole]
        .into_iter()
        .chain(each.into_iter().copied().take(count))
        .map(|probability| format!("{probability:.4}"))
}
