//! Yes and no, which each program spells in its own way.

use crate::encoding::Rule;
use crate::{Column, fold, is_missing};

fn answer(cell: &str) -> Option<bool> {
    match &*fold(cell) {
        "true" | "t" | "yes" | "y" | "1" | "1.0" => Some(true),
        "false" | "f" | "no" | "n" | "0" | "0.0" => Some(false),
        _ => None,
    }
}

/// If `rule` was fitted on yes and no, and `column` holds nothing else, gives it the spelling that the rule knows.
pub(crate) fn respell(column: &mut Column, rule: &Rule) {
    let [no, yes] = match rule {
        Rule::Numeric { knots, .. } if knots[..] == [0.0, 1.0] && column.as_cells().is_some() => ["0", "1"],
        Rule::Categorical { categories } if column.is_scalar() => {
            let spelling = |wanted| categories.iter().find(|category| answer(category) == Some(wanted));
            let answers = categories.iter().filter(|category| !is_missing(category)).count();
            let (Some(no), Some(yes), 2) = (spelling(false), spelling(true), answers) else { return };
            [&**no, &**yes]
        }
        _ => return,
    };
    let respelled = (0..column.rows()).map(|row| column.cell(row)).map(|cell| match answer(&cell) {
        Some(answer) => Some(if answer { yes } else { no }.into()),
        None => is_missing(&cell).then_some(cell),
    });
    if let Some(cells) = respelled.collect() {
        *column = Column::cells(&column.name, cells);
    }
}
