//! Fitting, saving and applying, through the public interface.

use nettention_encoding::{Column, Encoding, FitOptions, Table};
use nettention_graph::Sparse;

const SAVED: &str = include_str!("encoding-v1.json");

fn saved_columns() -> Table {
    let one = || Sparse::new((1, 1), vec![0, 1], vec![0], vec![1.0]);
    let texts = [
        ("pay", "4.000"),
        ("joined", "01/02/1970"),
        ("city", "Paris"),
        ("bio", "Tea, chess, go"),
        ("a", "2"),
        ("b", "6"),
    ];
    let lists =
        [Column::features("tags", vec!["17".into()], one()).unwrap(), Column::matrix("attributes", one())];
    Table::new(texts.into_iter().map(|(name, cell)| Column::text(name, [cell])).chain(lists).collect())
        .unwrap()
}

#[test]
fn the_first_stored_format_still_applies() {
    let encoding: Encoding = serde_json::from_str(SAVED).unwrap();
    let encoded = encoding.apply(saved_columns(), &FitOptions::default()).unwrap();
    let expected = [0.0, 1.0, 0.0, 1.0, 0.0, 1.0, 0.6, 0.8, 2.0, 3.0, 0.0, 1.0, 1.0];
    assert_eq!(Vec::from_iter(encoded.attributes.matrix().to_dense()), expected);
    assert_eq!((encoded.unseen[0].column.as_str(), encoded.unseen[0].count), ("bio", 1));
}

#[test]
fn a_later_or_damaged_encoding_is_refused() {
    for (old, new, word) in
        [("\"version\": 1", "\"version\": 4", "format"), ("[3.0, 4.0]", "[3.0]", "damaged")]
    {
        let encoding: Encoding = serde_json::from_str(&SAVED.replace(old, new)).unwrap();
        assert!(
            encoding.apply(saved_columns(), &FitOptions::default()).unwrap_err().to_string().contains(word)
        );
    }
}

type Cell = fn(usize) -> String;

const WORDS: [&str; 7] = ["red", "old", "tea", "sea", "go", "sun", "map"];
const COLUMNS: [(&str, Cell, &str); 15] = [
    ("views", |row| (row * row * row).to_string(), "Numeric"),
    ("share", |row| format!("{}%", row % 90), "Numeric"),
    ("age", |row| if row % 50 == 0 { "ask".into() } else { (row % 70).to_string() }, "Numeric"),
    ("day", |row| format!("{}/{}/2024", 1 + row % 28, 1 + row % 12), "Date"),
    ("postcode", |row| format!("{:05}", row % 30 * 999), "Categorical"),
    ("country", |row| ["NA", "New Zealand", "United States"][row % 3].into(), "Categorical"),
    ("member", |row| ["True", "False"][row % 2].into(), "Categorical"),
    ("ticked", |row| ["x", ""][row % 2].into(), "Categorical"),
    ("bio", |row| format!("{} {} {}", WORDS[row % 7], WORDS[row / 7 % 7], WORDS[row / 49 % 7]), "Text"),
    ("tags", |row| format!("{};{}", WORDS[row % 7], WORDS[row % 5]), "Text"),
    ("planet", |_| "Earth".into(), "constant"),
    ("fax", |_| String::new(), "empty"),
    ("account_id", |row| (row * 7919).to_string(), "key-like"),
    ("position", |row| row.to_string(), "key-like"),
    ("email", |row| format!("p{row}@example.org"), "key-like"),
];

fn table() -> Table {
    Table::new(COLUMNS.iter().map(|(name, cell, _)| Column::text(*name, (0..300).map(cell))).collect())
        .unwrap()
}

#[test]
fn columns_get_their_type_or_are_dropped() {
    let fitted = Encoding::fit(&table(), &FitOptions::default()).unwrap();
    let kinds = fitted.encoding.fields().into_iter().map(|field| format!("{} {:?}", field.name, field.kind));
    let reasons = fitted
        .dropped
        .iter()
        .map(|column| format!("{} {}", column.name, column.reason.split(':').next().unwrap()));
    assert_eq!(Vec::from_iter(kinds.chain(reasons)), COLUMNS.map(|(name, _, kind)| format!("{name} {kind}")));
    assert!(fitted.notes[0].contains("6 of its cells, such as \"ask\""), "{:?}", fitted.notes);
}

#[test]
fn a_row_is_encoded_alike_in_any_batch() {
    let options = FitOptions::default();
    let encoding = Encoding::fit(&table(), &options).unwrap().encoding;
    let whole = encoding.apply(table(), &options).unwrap().attributes;
    let saved: Encoding = serde_json::from_str(&serde_json::to_string(&encoding).unwrap()).unwrap();
    for rows in [&[1][..], &[299, 0, 17]] {
        assert_eq!(saved.apply(table().select(rows), &options).unwrap().attributes, whole.select(rows));
    }
}

#[test]
fn many_numeric_columns_are_one_matrix() {
    let column = |at: usize| Column::numbers(format!("w{at}"), vec![(at % 3) as f64, 1.0]);
    let table = Table::new((0..100).map(column).collect()).unwrap();
    let encoding = Encoding::fit(&table, &FitOptions::default()).unwrap().encoding;
    let attributes = encoding.apply(table, &FitOptions::default()).unwrap().attributes;
    assert_eq!((attributes.fields().len(), attributes.matrix().cols()), (16, 100));
    assert_eq!(attributes.matrix().get(0, 98), Some(&2.0));
}

#[test]
fn another_spelling_gives_the_same_attributes() {
    let options = FitOptions::default();
    let table = |cells: &[&str]| Table::new(vec![Column::text("x", cells.repeat(5))]).unwrap();
    let fit = |cells: &[&str]| Encoding::fit(&table(cells), &options).unwrap().encoding;
    let apply =
        |encoding: &Encoding, cells: &[&str]| encoding.apply(table(cells), &options).unwrap().attributes;
    let truths = [["True", "False", ""], ["1.0", "0.0", ""], ["yes", "NO", ""], ["t", "f", ""]];
    for fitted in &truths {
        let encoding = fit(fitted);
        assert!(truths.iter().all(|later| apply(&encoding, later) == apply(&encoding, fitted)), "{fitted:?}");
    }
    let (short, long) = (["25-10-47", "10-04-84", "01-01-03"], ["25-10-1947", "10-04-1984", "01-01-2003"]);
    assert_eq!(apply(&fit(&short), &short), apply(&fit(&long), &long));
}
