//! Saved predictors: those of each release, and tomorrow's files.

use crate::predict::{guessed, labelled, number, parsed, quickly};
use crate::support::{Folder, PEOPLE, fixture};

const SIGNED: &str = "--directed --signed --weight weight --edge-type type";

/// Whether two rows have the same first reason, up to the last digit of its effect.
fn agree(expected: &str, found: &str) -> bool {
    let first = |why: &str| {
        let (fact, effect) = why.split(';').next()?.rsplit_once(": ")?;
        Some((fact.split(" is ").next()?.to_owned(), effect.parse::<f64>().ok()?))
    };
    first(expected)
        .zip(first(found))
        .is_some_and(|(a, b)| a.0 == b.0 && (a.1 - b.1).abs() <= 0.02 * a.1.abs())
}

/// The predictor `name` in a folder of fixtures gives the table beside it, on that folder's graph.
fn assert_as_stored(place: &str, name: &str, [edges, people]: [&str; 2], flags: &str) {
    let (folder, saved) = (Folder::new(), format!("{name}.safetensors"));
    for file in [edges, people, &saved] {
        std::fs::copy(fixture(place).join(file), folder.path(file)).unwrap();
    }
    folder.ok(&format!("predict {edges} --nodes {people} {flags} --model {saved} --out out.csv"));
    let expected = std::fs::read_to_string(fixture(&format!("{place}/{name}.csv"))).unwrap();
    let (expected, found) = (parsed(&expected), parsed(&folder.text("out.csv")));
    assert_eq!(expected.len(), found.len());
    for (expected, found) in expected.iter().zip(&found) {
        for (column, cell) in expected {
            let is_near = |value: f64| (value - number(found, column)).abs() < 2e-3 * value.abs().max(1.0);
            assert!(
                *cell == found[column]
                    || cell.parse().is_ok_and(is_near)
                    || column == "why" && agree(cell, &found[column]),
                "{name}: {expected:?} {found:?}"
            );
        }
    }
}

#[test]
fn stored_predictors_give_the_guesses_that_they_gave() {
    for name in ["team", "pay"] {
        assert_as_stored("predictor-1", name, ["edges.csv", "people.csv"], "--directed");
    }
    for (name, flags) in [("team-1", SIGNED), ("pay-1", "--unweighted --edge-type none"), ("likes-1", SIGNED)]
    {
        assert_as_stored("predictors", name, ["edges.csv.gz", "people.csv.gz"], flags);
    }
    for name in ["pay-2", "team-2"] {
        assert_as_stored("predictors", name, ["edges.csv.gz", "people.csv.gz"], "--why");
    }
}

fn apply() -> String {
    format!("predict {PEOPLE} --model saved --out out.csv")
}

#[test]
fn tags_are_read_as_when_they_were_learned() {
    let (folder, _) = labelled(|_, team| ["art|food", "food|sport", "sport"][team].into());
    folder.ok(&quickly("--save saved"));
    let first = guessed(&folder);
    assert!(!folder.ok(&apply()).err.contains("never learned"));
    assert_eq!(guessed(&folder), first);
}

#[test]
fn dates_and_amounts_in_another_spelling_give_the_same_guesses() {
    let folder = Folder::planted();
    let write = |row: fn(usize, usize, usize) -> String| {
        let person = |node: usize| {
            let (month, amount) = (1 + node * 7 % 12, 1000 + node * 37 % 900);
            let label = if node.is_multiple_of(4) {
                ""
            } else {
                ["no", "yes"][usize::from((month > 6) != (amount > 1700))]
            };
            format!("n{node};{};{label}\n", row(1 + node % 17, month, amount))
        };
        folder.write(
            "people.csv",
            format!("id;joined;rate;paid;y\n{}", String::from_iter((0..150).map(person))),
        );
    };
    write(|day, month, amount| format!("{day}/{month}/2023;{}.5;1,{:03}", day % 3, amount - 1000));
    folder.ok(&quickly("--save saved"));
    let first = guessed(&folder);
    write(|day, month, amount| format!("{month}/{day}/2023;{},5;1.{:03}", day % 3, amount - 1000));
    folder.ok(&apply());
    assert_eq!(guessed(&folder), first);
}
