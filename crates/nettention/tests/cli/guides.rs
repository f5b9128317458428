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
        for block in text.split("```").skip(1).step_by(2) {
            for command in
                block.lines().filter_map(|line| line.trim_start_matches("$ ").strip_prefix("nettention "))
            {
                let command = command.split(" # ").next().unwrap().trim().to_owned();
                let words = command.split('"').enumerate().flat_map(|(at, part)| match at % 2 {
                    0 => Vec::from_iter(part.split_whitespace()),
                    _ => vec![part],
                });
                let done = folder.command("").args(words).output().unwrap();
                let printed = String::from_utf8([done.stderr, done.stdout].concat()).unwrap();
                assert!(done.status.success(), "{command}\n{printed}");
                // Digits differ a little between processors, and can tip a line or two.
                let shape = |text: &str| text.replace(|c: char| c.is_ascii_digit() || c == ' ', "");
                let shown = block
                    .lines()
                    .skip(1)
                    .filter(|line| block.starts_with("console") && !line.starts_with('$'));
                let shown = Vec::from_iter(shown.filter(|line| line.trim() != "..."));
                let absent =
                    Vec::from_iter(shown.iter().filter(|line| !shape(&printed).contains(&shape(line))));
                assert!(absent.len() <= shown.len() / 8, "{page} shows {absent:?}, and not\n{printed}");
                ran.push(command);
            }
        }
    }
    for wanted in ["forecast", "predict", "links", "clusters", "report"] {
        assert!(ran.iter().any(|command| command.starts_with(wanted)), "no page shows {wanted}");
    }
}
