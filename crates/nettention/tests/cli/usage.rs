use std::process::Stdio;

use crate::support::{Folder, PEOPLE};

#[test]
fn wrong_usage_is_status_2_and_names_the_cause() {
    let folder = Folder::new();
    for (flags, cause) in [
        ("--method smothed", "smoothed"),
        ("--dim 0", "from 1 to 4096"),
        ("--dim 99999999999", "from 1 to 4096"),
        ("--threads 0", "from 1 to 1024"),
        ("--seed x", "--seed"),
        ("--set steps", "KEY=VALUE"),
        ("--set stepz=1", "no setting \"stepz\""),
        ("--set steps=-1", "steps = -1"),
        ("--set preset=best", "paper"),
        ("--set dim=8", "use --dim 8"),
        ("--type age=number", "numeric"),
    ] {
        folder.refuses(&format!("embed {PEOPLE} --out v.csv {flags}"), 2, cause);
    }
    folder.refuses("embed cora", 2, "--out");
    folder.refuses("", 2, "Usage");
    folder.refuses("evaluate cora --vectors v.csv --method smoothed", 2, "cannot be used with");
}

#[test]
fn bad_input_is_status_1_and_names_the_place() {
    let folder = Folder::new();
    folder.write("negative.csv", "source,target,weight\na,b,1\nb,c,-3\n");
    folder.write("cut.npz", b"PK\x03\x04 cut short");
    folder.refuses("embed coraa --out v.csv", 1, "cora, citeseer");
    folder.refuses("embed absent.csv --out v.csv", 1, "absent.csv");
    folder.refuses("embed negative.csv --out v.csv", 1, "negative.csv:3");
    folder.refuses("embed cut.npz --out v.csv", 1, "cut.npz");
    folder.refuses(&format!("inspect {PEOPLE} --label squad"), 1, "squad");
}

#[test]
fn a_settings_file_is_read_and_flags_win() {
    let folder = Folder::new();
    folder.write("s.toml", "\u{feff}dim = 6\r\nseed = 3\r\nsteps = 50\r\n");
    folder.ok(&format!("embed {PEOPLE} --config s.toml --set steps=2 --seed 4 --out a.csv"));
    folder.ok(&format!("embed {PEOPLE} --dim 6 --set steps=2 --seed 4 --out b.csv"));
    assert_eq!(folder.text("a.csv"), folder.text("b.csv"));
    for (text, cause) in
        [("steps = ", "line 1"), ("stepz = 1", "s.toml: "), ("steps = nan", "steps"), ("dim = 0", "dim")]
    {
        folder.write("s.toml", text);
        folder.refuses(&format!("embed {PEOPLE} --config s.toml --out v.csv"), 1, cause);
    }
}

#[test]
fn each_methods_printed_settings_are_its_defaults() {
    let folder = Folder::new();
    let listed = folder.ok("methods").out;
    for info in nettention::methods() {
        assert!(listed.contains(info.summary));
        let printed = folder.ok(&format!("methods {}", info.name)).out.replace("# ", "");
        let lines: Vec<&str> = printed.lines().filter(|line| line.contains(" = ")).collect();
        let mut settings: nettention::Settings = toml::from_str(&lines.join("\n")).unwrap();
        assert_eq!(settings.remove("method").unwrap(), info.name);
        let mut embedder = nettention::Embedder::new(info.name);
        let defaults = embedder.checked_settings().unwrap();
        embedder.settings = settings;
        assert_eq!(embedder.checked_settings().unwrap(), defaults);
    }
}

#[test]
fn completions_know_the_flags_and_methods() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Folder::new().ok(&format!("completions {shell}")).out;
        assert!(script.contains("checkpoint-every") && script.contains("smoothed"), "{shell}");
    }
}

#[test]
fn closed_pipes_are_no_failure() {
    let folder = Folder::new();
    for arguments in [
        "--help",
        "completions bash",
        "inspect edges.csv",
        "embed edges.csv --dim 4 --set steps=1 --out v.csv",
    ] {
        let closed = || Stdio::from(std::io::pipe().unwrap().1);
        assert!(
            folder.command(arguments).stdout(closed()).stderr(closed()).status().unwrap().success(),
            "{arguments}"
        );
    }
}

#[test]
fn inspect_tells_what_was_understood() {
    let folder = Folder::new();
    folder.write("edges.csv", folder.text("edges.csv") + "bo,ada\nada,ada\nada,max\n");
    let summary = folder.json(&format!("inspect {PEOPLE} --label team --type age=numeric --json"));
    let counts =
        ["nodes", "edges", "self_loops", "isolated", "nodes_without_attributes"].map(|key| &summary[key]);
    assert_eq!(counts, [13, 18, 1, 1, 1]);
    let fields = summary["fields"].as_array().unwrap().iter();
    let fields: Vec<_> = fields.map(|field| [&field["name"], &field["kind"]]).collect();
    assert_eq!(fields, [["age", "numeric"], ["joined", "date"], ["bio", "text"]]);
    let text = folder.ok(&format!("inspect {PEOPLE} --label team")).out;
    assert!(text.contains("team: 2 classes on 11 nodes") && text.contains("date"), "{text}");
}
