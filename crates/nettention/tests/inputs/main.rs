//! Small files in the shapes that people bring, each with the right values of `inspect --json`.
//!
//! A case is a folder of `cases`. Its `case.json` holds the `args` after `inspect` and the `right` values. If the files
//! leave a doubt, it holds the `warning` that must come and the `flags` that settle it. No note may hold a word of
//! `notes_omit`. Files that cannot be read rightly have the words of their `refusal` instead.
#![cfg(feature = "cli")]

use std::path::Path;
use std::process::Command;

use serde::Deserialize;
use serde_json::{Map, Value};

#[derive(Deserialize)]
struct Case {
    args: Vec<String>,
    right: Value,
    warning: Option<String>,
    refusal: Option<String>,
    #[serde(default)]
    flags: Vec<String>,
    #[serde(default)]
    notes_omit: Vec<String>,
}

/// The summary, with its fields as a map from names to kinds.
fn inspect(folder: &Path, args: &[String]) -> Result<Value, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nettention"));
    let output = command.current_dir(folder).arg("inspect").args(args).arg("--json").output().unwrap();
    let mut summary: Value =
        serde_json::from_slice(&output.stdout).map_err(|_| String::from_utf8_lossy(&output.stderr))?;
    let field = |field: &Value| (field["name"].as_str().unwrap().to_owned(), field["kind"].clone());
    summary["fields"] = Map::from_iter(summary["fields"].as_array().unwrap().iter().map(field)).into();
    Ok(summary)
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

fn check(folder: &Path) -> Result<(), String> {
    let case: Case = serde_json::from_slice(&std::fs::read(folder.join("case.json")).unwrap()).unwrap();
    if let Some(words) = &case.refusal {
        let said = inspect(folder, &case.args).err().unwrap_or_default();
        return if said.contains(words) { Ok(()) } else { Err(format!("no refusal names {words}")) };
    }
    if let Some(warning) = &case.warning
        && !inspect(folder, &case.args)?["warnings"].to_string().contains(warning)
    {
        return Err(format!("no warning names {warning}"));
    }
    let found = inspect(folder, &[case.args, case.flags].concat())?;
    let is_quiet = !case.notes_omit.iter().any(|word| found["notes"].to_string().contains(word));
    if agrees(&found, &case.right) && is_quiet {
        Ok(())
    } else {
        Err(format!("{} is not in {found}", case.right))
    }
}

#[test]
fn every_case_is_read_rightly() {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs/cases").read_dir().unwrap();
    let folders = Vec::from_iter(entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()));
    assert!(folders.len() >= 74);
    let fault = |folder: &Path| Some(format!("{}: {}", folder.file_name()?.display(), check(folder).err()?));
    let faults = Vec::from_iter(folders.iter().filter_map(|folder| fault(folder)));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
