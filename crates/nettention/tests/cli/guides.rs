//! The commands that the README and the guides show must run, on the files that they name.

use std::path::Path;

use crate::support::{Folder, copy};

#[test]
fn every_shown_command_runs_on_the_example() {
    let (root, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), Folder::new());
    copy(&root.join("example"), &folder.path(""));
    let mut ran = Vec::new();
    for page in ["README.md", "docs/guides.md", "docs/databases.md"] {
        let text = std::fs::read_to_string(root.join(page)).unwrap();
        let in_blocks = text.split("```").skip(1).step_by(2).flat_map(str::lines);
        for command in in_blocks.filter_map(|line| line.trim_start_matches("$ ").strip_prefix("nettention "))
        {
            let command = command.split(" # ").next().unwrap().trim().to_owned();
            if !ran.contains(&command) {
                folder.ok(&command);
                ran.push(command);
            }
        }
    }
    for wanted in ["predict", "links", "clusters", "report"] {
        assert!(ran.iter().any(|command| command.starts_with(wanted)), "no page shows {wanted}");
    }
}
