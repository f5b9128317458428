//! `--text-model`, with a tiny model in a folder and on a local stand-in for Hugging Face.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};

use crate::support::{Folder, PEOPLE, fixture, largest_difference};

const TRAINING: &str = "--label team --method smoothed --dim 8";

fn tiny() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../text/tests/tiny")
}

/// Serves the tiny model as `owner/whole`, as `owner/cut` with half its weights, and as `owner/other` with one changed.
fn hub() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().map(Result::unwrap) {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request = Vec::from_iter(lines.take_while(|line| !line.is_empty())).swap_remove(0);
            let (name, file) = request.split(' ').nth(1).unwrap().split_once("/resolve/main/").unwrap();
            let mut body = std::fs::read(tiny().join(file)).unwrap();
            let (length, is_weights) = (body.len(), file == "model.safetensors");
            match name {
                "/owner/cut" if is_weights => body.truncate(length / 2),
                "/owner/other" if is_weights => body[length - 2] ^= 1,
                _ => {}
            }
            let status = if name.starts_with("/owner/") { 200 } else { 404 };
            let head = format!(
                "HTTP/1.1 {status} \r\nx-repo-commit: abc\r\ncontent-length: {length}\r\nconnection: close"
            );
            let body = if request.starts_with("HEAD") { &[][..] } else { &body };
            let _ = stream.write_all(&[head.as_bytes(), b"\r\n\r\n", body].concat());
        }
    });
    address
}

/// Whether it succeeded, and what it said.
fn run(folder: &Folder, endpoint: &str, arguments: &str) -> (bool, String) {
    let output = folder.command(arguments).env("HF_ENDPOINT", endpoint).output().unwrap();
    (output.status.success(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_folder_adds_a_field_and_without_the_flag_a_note_tells_of_it() {
    let folder = Folder::planted();
    folder.write("people.csv", folder.text("people.csv") + "blank,team0,\n");
    let plain = folder.json(&format!("inspect {PEOPLE} --label team --json"));
    assert!(plain["notes"].to_string().contains("--text-model"), "{plain}");
    let found =
        folder.json(&format!("inspect {PEOPLE} --label team --text-model {} --json", tiny().display()));
    assert_eq!(
        found["fields"][1],
        serde_json::json!({ "name": "words (meaning)", "kind": "sentence", "width": 16 })
    );
    assert!(found["nodes_without_attributes"] == 1 && !found["notes"].to_string().contains("--text-model"));
    let unused = folder.ok(&format!("inspect {PEOPLE} --ignore words --text-model no/such --json")).out;
    assert!(unused.contains("the text model is not used"), "{unused}");
}

#[test]
fn a_name_is_downloaded_once_and_a_saved_model_takes_only_its_weights() {
    let (folder, hub) = (Folder::planted(), hub());
    let apply = format!("apply {PEOPLE} --model model -o again.csv");
    let (done, said) = run(
        &folder,
        &hub,
        &format!("embed {PEOPLE} {TRAINING} --text-model owner/whole -o v.csv --model model"),
    );
    assert!(done, "{said}");
    folder.ok(&apply);
    assert!(largest_difference(&folder.vectors("v.csv"), &folder.vectors("again.csv")) < 1e-5);

    let (done, said) = run(&folder, &hub, &format!("{apply} --text-model owner/other"));
    assert!(
        !done && said.contains("the weights of owner/other") && said.contains("--text-model owner/whole"),
        "{said}"
    );
    std::fs::remove_dir_all(folder.cache()).unwrap();
    let (done, said) = run(&folder, &hub, &apply);
    assert!(
        !done && said.contains("has not been downloaded") && said.contains("--text-model owner/whole"),
        "{said}"
    );
    folder.ok(&format!("{apply} --text-model {}", tiny().display()));
}

#[test]
fn a_failed_download_names_its_cause_and_keeps_no_half() {
    let (folder, hub) = (Folder::planted(), hub());
    let closed = format!("http://{}", TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    for (endpoint, name, cause) in [
        (&closed, "owner/whole", "cannot download"),
        (&hub, "nobody/whole", "Hugging Face has no config.json for nobody/whole"),
        (&hub, "owner/cut", "cannot download"),
        (&hub, "./missing", "is no folder"),
    ] {
        let (done, said) = run(&folder, endpoint, &format!("embed {PEOPLE} --text-model {name} -o v.csv"));
        assert!(!done && said.contains(cause), "{name}: {said}");
    }
    let kept = folder.cache().join("hub/models--owner--cut/snapshots/abc");
    assert!(kept.join("tokenizer.json").exists() && !kept.join("model.safetensors").exists());
    assert!(folder.new_files().is_empty());
}

#[test]
fn a_phrase_finds_the_nodes_with_such_a_text() {
    let folder = Folder::planted();
    let people = folder.text("people.csv");
    let team_of = |id: &str| {
        people.lines().find_map(|line| line.strip_prefix(&format!("{id},"))).unwrap().split_once(',').unwrap()
    };
    for text_model in [String::new(), format!("--text-model {}", tiny().display())] {
        folder.ok(&format!("embed {PEOPLE} {TRAINING} {text_model} -o v.csv --model model"));
        for (team, words) in ["n0", "n1", "n2"].map(team_of) {
            let phrase = words.replace(' ', "/");
            let found =
                folder.json(&format!("similar v.csv --text {phrase} --model model {text_model} --json"));
            assert_eq!(team_of(found["similar"][0]["id"].as_str().unwrap()).0, team, "{phrase}");
        }
    }
    folder.ok(&format!("embed {PEOPLE} {TRAINING} -o v.csv --model model"));
    folder.refuses("similar v.csv --text unheard --model model", 1, "knows no word");
}

#[test]
fn a_stored_model_with_a_text_model_gives_its_vectors() {
    let folder = Folder::new();
    let (model, tiny) = (fixture("text-2.safetensors"), tiny());
    folder.ok(&format!(
        "apply {PEOPLE} --model {} --text-model {} -o v.csv",
        model.display(),
        tiny.display()
    ));
    let expected = nettention::read_vectors(&fixture("text-2.csv")).unwrap();
    assert!(largest_difference(&expected, &folder.vectors("v.csv")) < 1e-4);
}
