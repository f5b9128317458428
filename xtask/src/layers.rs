//! Holds the crates to the table in docs/architecture.md.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::read_to_string;

use crate::files::repository;

/// The crates of the workspace that each one depends on, tests aside, without the `nettention-` in their names.
fn dependencies() -> BTreeMap<String, Vec<String>> {
    let short = |name: &str| name.strip_prefix("nettention-").unwrap_or(name).to_owned();
    let folders = repository().join("crates").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let read = |folder: std::path::PathBuf| {
        let manifest: toml::Table = read_to_string(folder.join("Cargo.toml")).ok()?.parse().unwrap();
        let names = manifest["dependencies"].as_table().unwrap().keys();
        let own = names.filter(|name| name.starts_with("nettention")).map(|name| short(name));
        Some((short(manifest["package"]["name"].as_str().unwrap()), own.collect()))
    };
    folders.chain(["datasets", "xtask"].map(|name| repository().join(name))).filter_map(read).collect()
}

#[test]
fn no_crate_depends_on_what_it_must_not_know() {
    let page = read_to_string(repository().join("docs/architecture.md")).unwrap();
    let lines = page.lines().skip_while(|line| !line.starts_with("| Layer |")).skip(2);
    let mut rows = Vec::new();
    for line in lines.take_while(|line| line.starts_with('|')) {
        let cells = Vec::from_iter(line.split('|').map(str::trim));
        // A layer that takes several rows is named in the first.
        let layer = rows.last().filter(|_| cells[1].is_empty()).map_or(cells[1], |above: &(_, _, _)| above.0);
        rows.push((layer, Vec::from_iter(cells[2].split('`').skip(1).step_by(2)), cells[4]));
    }
    let (dependencies, listed) = (dependencies(), rows.iter().flat_map(|row| row.1.iter().copied()));
    assert_eq!(BTreeSet::from_iter(listed), dependencies.keys().map(String::as_str).collect());

    let members = |name: &str| {
        let of_layer = rows.iter().filter(|row| row.0.eq_ignore_ascii_case(name)).flat_map(|row| &row.1);
        let named = dependencies.keys().map(String::as_str).filter(|known| name == format!("`{known}`"));
        let found = Vec::from_iter(of_layer.copied().chain(named));
        assert!(!found.is_empty(), "{name} is no layer and no crate");
        found
    };
    for (at, (layer, crates, rules)) in rows.iter().enumerate() {
        let later = rows[at..].iter().filter(|row| row.0 != *layer).flat_map(|row| row.1.clone());
        let barred =
            Vec::from_iter(rules.split(", ").filter(|name| !name.is_empty()).flat_map(members).chain(later));
        let mut ways = Vec::from_iter(crates.iter().map(|name| vec![*name]));
        let mut seen = BTreeSet::new();
        while let Some(way) = ways.pop() {
            for next in &dependencies[way[way.len() - 1]] {
                assert!(!barred.contains(&&**next), "{} -> {next}", way.join(" -> "));
                ways.extend(seen.insert(next).then(|| [&way[..], &[&**next]].concat()));
            }
        }
    }
}
