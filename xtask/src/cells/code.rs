//! The fingerprint of the code that a cell depends on.
//!
//! Code comes in units: a module of the models crate, a layer, an op, a kernel, or the rest of a crate. A cell
//! depends on the units that define its method's types, and on every unit that those name, and so on. So editing
//! one method leaves the cells of the others alone.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{LazyLock, Mutex};

use nettention_models::Settings;
use sha2::{Digest, Sha256};

use super::{Cell, Task, XGBOOST};

const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));
/// They list or configure the methods; a cell's settings are part of its name already.
const NEUTRAL: [&str; 4] = ["lib", "registry", "error", "settings"];
/// They only make graphs, and a cell knows its graph's fingerprint.
const GRAPH_MAKERS: [&str; 4] = ["arcs", "builder", "generate", "ids"];
/// Folders whose files count only for the methods that name one of their items.
const PARTS: [&str; 3] = ["nn", "tensor/ops", "tensor/kernel"];

/// How lines start that change no result.
const INERT: [&str; 3] = ["//", "#[doc(", "#[non_exhaustive]"];

static UNITS: LazyLock<Units> = LazyLock::new(|| Units::new(SOURCES));

pub fn fingerprint(cell: &Cell) -> String {
    static KNOWN: LazyLock<Mutex<HashMap<String, String>>> = LazyLock::new(Mutex::default);
    if cell.task == Task::Count {
        return String::new();
    }
    let mut known = KNOWN.lock().expect("no holder panics");
    known.entry(cell.method.clone()).or_insert_with(|| of_method(&cell.method)).clone()
}

fn of_method(name: &str) -> String {
    let supervised = significant(include_str!("supervised.rs"));
    if name == XGBOOST {
        let scoring = SOURCES
            .iter()
            .filter(|(path, _)| ["eval/metrics", "eval/protocol", "graph/split"].contains(path));
        let python =
            [include_str!("../../peers/boost.py"), include_str!("../../peers/requirements/xgboost.txt")];
        return digest(scoring.map(|(_, source)| significant(source)).chain([supervised, python.concat()]));
    }
    let own = significant(include_str!("measure.rs")) + if name == "attributes" { &supervised } else { "" };
    let method = nettention_models::method(name, &Settings::new());
    let units = UNITS.needed_by(&method.map_or(String::new(), |method| format!("{method:?}")));
    digest(units.iter().map(|unit| &UNITS.0[*unit].text).chain([&own]))
}

pub fn digest(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let hash = parts.into_iter().fold(Sha256::new(), Sha256::chain_update).finalize();
    hash[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

struct Units(BTreeMap<String, Unit>);

#[derive(Default)]
struct Unit {
    text: String,
    /// The structs that it defines, if it is in the models crate.
    structs: BTreeSet<String>,
    /// What other code calls it or its items. A module of the models crate is `crate::name`.
    names: BTreeSet<String>,
    /// The words of its code, and the modules that it imports.
    mentions: BTreeSet<String>,
}

impl Units {
    fn new(sources: &[(&str, &str)]) -> Self {
        let mut units = BTreeMap::<String, Unit>::new();
        for &(path, source) in sources.iter().filter(|(path, _)| !path.ends_with("/tests")) {
            let code = code_lines(source).collect::<Vec<_>>().join("\n");
            let (folder, file) = path.rsplit_once('/').unwrap_or_default();
            let module = |name| (format!("models/{name}"), vec![format!("crate::{name}")]);
            let (key, names) = match path.split('/').collect::<Vec<_>>()[..] {
                ["models", name] if NEUTRAL.contains(&name) => continue,
                ["graph", name] if GRAPH_MAKERS.contains(&name) => continue,
                [_, "error"] | ["tensor", "check"] | ["models", "baselines", "mod"] | [] => continue,
                // The crate root hands out `Model` without its module's name.
                ["models", "model"] => (path.into(), vec!["Model".into(), "crate::model".into()]),
                ["models", "baselines", name, ..] | ["models", name, ..] => module(name),
                _ if PARTS.contains(&folder) && !["lib", "mod"].contains(&file) => {
                    (path.into(), items(&code))
                }
                [name, ..] => (name.into(), vec![format!("nettention_{name}")]),
            };
            let unit = units.entry(key).or_default();
            unit.text += &significant(source);
            unit.names.extend(names);
            unit.mentions.extend(mentions(&code, folder == "models/baselines"));
            if path.starts_with("models/") {
                unit.structs.extend(words_after(&code, "struct ").map(str::to_owned));
            }
        }
        Self(units)
    }

    /// The units behind a method whose `Debug` form is `described`.
    fn needed_by(&self, described: &str) -> BTreeSet<&str> {
        let with = |test: &dyn Fn(&Unit) -> bool| -> Vec<&str> {
            self.0.iter().filter(|(_, unit)| test(unit)).map(|(key, _)| key.as_str()).collect()
        };
        let mut open = with(&|unit| words(described).any(|word| unit.structs.contains(word)));
        open.extend(["eval", "graph"]);
        let mut needed = BTreeSet::new();
        while let Some(key) = open.pop() {
            if needed.insert(key) {
                // `Model` names every method only to load it from a file.
                let is_listed = |unit: &Unit| key == "models/model" && unit.text.contains("Methodfor");
                // It uses no layer, op or kernel, whatever words it shares with one.
                let is_apart = |unit: &Unit| key == "graph" && !unit.is_crate();
                let mentions = &self.0[key].mentions;
                open.extend(with(&|unit| {
                    !unit.names.is_disjoint(mentions) && !is_listed(unit) && !is_apart(unit)
                }));
            }
        }
        needed
    }
}

impl Unit {
    fn is_crate(&self) -> bool {
        self.names.iter().all(|name| name.starts_with("nettention_"))
    }
}

/// The public items of a file. Methods count only on the tape, as any other is reached through its type.
fn items(code: &str) -> Vec<String> {
    let extends_tape = code.lines().any(|line| line.starts_with("impl") && line.contains(" Tape<"));
    let public = code.lines().map(|line| if extends_tape { line.trim_start() } else { line });
    let name = |line| {
        ["fn ", "struct ", "enum ", "trait ", "type ", "const "]
            .iter()
            .find_map(|kind| words_after(line, kind).next())
    };
    public
        .filter(|line| line.starts_with("pub"))
        .filter_map(name)
        .filter(|name| *name != "new")
        .map(Into::into)
        .collect()
}

/// With `has_siblings`, `super` leads to other units too.
fn mentions(code: &str, has_siblings: bool) -> BTreeSet<String> {
    let is_listing = |statement: &&str| {
        let start: Vec<_> = words(statement).take(3).collect();
        matches!(start[..], ["mod", _] | ["pub", "use" | "mod", _] | ["pub", "crate", "use" | "mod"])
    };
    let mut found = BTreeSet::new();
    for statement in code.split(';').filter(|statement| statement.contains("fn ") || !is_listing(statement)) {
        found.extend(words(statement).map(str::to_owned));
        let roots = ["crate::", "super::"].into_iter().take(1 + usize::from(has_siblings));
        let paths = roots.filter_map(|root| Some(statement.split_once(root)?.1));
        found.extend(paths.flat_map(words).map(|word| format!("crate::{word}")));
    }
    found
}

fn words_after<'a>(code: &'a str, keyword: &'a str) -> impl Iterator<Item = &'a str> {
    code.split(keyword).skip(1).filter_map(|rest| words(rest).next())
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

fn code_lines(source: &str) -> impl Iterator<Item = &str> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default();
    let is_inert = |line: &str| INERT.iter().any(|start| line.trim_start().starts_with(start));
    code.lines().filter(move |line| !is_inert(line))
}

/// The source without comment lines, unit tests, and the white space and commas that a formatter moves.
fn significant(source: &str) -> String {
    let dense: String = code_lines(source).flat_map(str::split_whitespace).collect();
    dense.replace(",)", ")").replace(",]", "]").replace(",}", "}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn needed(method: &str) -> BTreeSet<&'static str> {
        UNITS.needed_by(&format!("{:?}", nettention_models::method(method, &Settings::new()).unwrap()))
    }

    #[test]
    fn every_method_depends_on_the_unit_that_implements_it() {
        for method in nettention_models::methods() {
            let units = needed(method.name);
            assert!(
                units.iter().any(|unit| UNITS.0[*unit].text.contains("Methodfor")),
                "{}: {units:?}",
                method.name
            );
        }
    }

    #[test]
    fn nettention_and_the_baselines_do_not_depend_on_each_other() {
        let uses = |method, units: &[&str], others: &[&str]| {
            let needed = needed(method);
            assert!(units.iter().all(|unit| needed.contains(unit)), "{method}: {needed:?}");
            assert!(!others.iter().any(|unit| needed.contains(unit)), "{method}: {needed:?}");
        };
        let own = ["models/nettention", "nn/lstm", "tensor/ops/lstm", "tensor/kernel/cell"];
        uses("nettention", &own, &["models/training", "models/avgae", "tensor/ops/attend"]);
        uses("smoothed", &["models/model", "models/projection", "tensor/kernel/tile"], &own);
        uses("avgae", &["models/graph_autoencoder", "models/inputs", "tensor/ops/attend", "train"], &own);
        uses("deepwalk*", &["models/starred", "models/skip_gram", "random"], &own);
        for baseline in crate::page::baseline_names().filter(|name| *name != XGBOOST) {
            uses(baseline, &["eval", "graph"], &own);
        }
    }

    #[test]
    fn only_code_is_significant() {
        let plain = significant("fn f() { g(1, 2) }");
        assert_eq!(
            significant("/// Why.\nfn f() {\n  g(\n1,\n2,\n)\n}\n#[cfg(test)]\nmod tests { x }"),
            plain
        );
        assert_ne!(significant("fn f() { g(1, 3) }"), plain);
    }
}
