//! Small files in the shapes that people bring, each with the right values of `inspect --json`.
//!
//! A case is a folder of `cases`. Its `case.json` holds the `args` after `inspect` and the `right` values. If the files
//! leave a doubt, it holds the `warning` that must come and the `flags` that settle it. No note may hold a word of
//! `notes_omit`. Files that cannot be read rightly have the words of their `refusal` instead.
//!
//! A case with another `command` writes a table, perhaps after a run with the arguments `before`. The table must be that
//! of the arguments `same_as`, and have between `least` and `most` of the `rows` that each rule describes.
#![cfg(feature = "cli")]

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

use serde::Deserialize;
use serde_json::{Map, Value};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Case {
    command: Option<String>,
    args: Vec<String>,
    right: Map<String, Value>,
    warning: Option<String>,
    refusal: Option<String>,
    flags: Vec<String>,
    notes_omit: Vec<String>,
    before: Option<Vec<String>>,
    same_as: Option<Vec<String>>,
    rows: Vec<Rule>,
}

#[derive(Deserialize)]
struct Rule {
    what: String,
    /// For some columns, a list of cells or a range of numbers.
    r#where: HashMap<String, Value>,
    least: Option<usize>,
    most: Option<usize>,
}

impl Case {
    /// The JSON, with the fields as a map from names to kinds; and the table that was written.
    fn run(&self, folder: &Path, args: &[String]) -> Result<(Value, String), String> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_nettention"));
        command
            .current_dir(folder)
            .arg(self.command.as_deref().unwrap_or("inspect"))
            .args(args)
            .arg("--json");
        let output = command.args(self.command.iter().flat_map(|_| ["--out", "out.csv"])).output().unwrap();
        let mut found: Value =
            serde_json::from_slice(&output.stdout).map_err(|_| String::from_utf8_lossy(&output.stderr))?;
        let field = |field: &Value| (field["name"].as_str().unwrap().to_owned(), field["kind"].clone());
        found["fields"] = Map::from_iter(found["fields"].as_array().into_iter().flatten().map(field)).into();
        Ok((found, std::fs::read_to_string(folder.join("out.csv")).unwrap_or_default()))
    }
}

impl Rule {
    fn check(&self, table: &str) -> Result<(), String> {
        let rows = Vec::from_iter(table.lines().map(|line| Vec::from_iter(line.split(','))));
        let fits = |row: &&Vec<&str>| {
            self.r#where.iter().all(|(name, wanted)| {
                let cell = row[rows[0].iter().position(|header| header == name).unwrap()];
                let is_within =
                    || (wanted["from"].as_f64()..=wanted["to"].as_f64()).contains(&cell.parse().ok());
                wanted.as_array().map_or_else(is_within, |cells| cells.contains(&cell.into()))
            })
        };
        let count = rows[1..].iter().filter(fits).count();
        let is_right = (self.least.unwrap_or(0)..=self.most.unwrap_or(count)).contains(&count);
        if is_right { Ok(()) } else { Err(format!("{count} {}", self.what)) }
    }
}

fn agrees(found: &Value, right: &Value) -> bool {
    match right {
        Value::Object(right) => {
            right.iter().all(|(key, right)| found.get(key).is_some_and(|found| agrees(found, right)))
        }
        Value::Number(right) => found.as_f64() == right.as_f64(),
        right => found == right,
    }
}

fn check(original: &Path) -> Result<(), String> {
    let case: Case = serde_json::from_slice(&std::fs::read(original.join("case.json")).unwrap()).unwrap();
    let copy = tempfile::tempdir().unwrap();
    let folder = if case.command.is_some() { copy.path() } else { original };
    for file in original.read_dir().unwrap().flatten().filter(|_| case.command.is_some()) {
        std::fs::copy(file.path(), folder.join(file.file_name())).unwrap();
    }
    case.before.iter().try_for_each(|args| case.run(folder, args).map(drop))?;
    if let Some(words) = &case.refusal {
        let said = case.run(folder, &case.args).err().unwrap_or_default();
        return if said.contains(words) { Ok(()) } else { Err(format!("no refusal names {words}")) };
    }
    if let Some(warning) = &case.warning
        && !case.run(folder, &case.args)?.0["warnings"].to_string().contains(warning)
    {
        return Err(format!("no warning names {warning}"));
    }
    let (found, table) = case.run(folder, &[&case.args[..], &case.flags].concat())?;
    let is_quiet = !case.notes_omit.iter().any(|word| found["notes"].to_string().contains(word));
    if !(agrees(&found, &case.right.clone().into()) && is_quiet) {
        return Err(format!("{:?} is not in {found}", case.right));
    }
    case.rows.iter().try_for_each(|rule| rule.check(&table))?;
    match &case.same_as {
        Some(args) if case.run(folder, args)?.1 != table => Err("the clean twin gives other rows".into()),
        _ => Ok(()),
    }
}

#[test]
fn every_case_is_read_rightly() {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs/cases").read_dir().unwrap();
    let folders = Vec::from_iter(entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()));
    assert!(folders.len() >= 91);
    let fault = |folder: &Path| Some(format!("{}: {}", folder.file_name()?.display(), check(folder).err()?));
    let faults = Vec::from_iter(folders.iter().filter_map(|folder| fault(folder)));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
