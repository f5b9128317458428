//! `--text-model`, with a tiny model in a folder and on a local stand-in for Hugging Face.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::support::{Folder, PEOPLE, fixture, largest_difference};

const TRAINING: &str = "--label team --method smoothed --dim 8";

fn tiny() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../text/tests/tiny")
}

/// Answers each request, in lower case, with a status and headers, and a body. Gives the address.
fn serve(answer: impl Fn(&str) -> (String, Vec<u8>) + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().map(Result::unwrap) {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request = Vec::from_iter(lines.take_while(|line| !line.is_empty())).join("\n").to_lowercase();
            let (head, mut body) = answer(&request);
            let head =
                format!("HTTP/1.1 {head}\r\ncontent-length: {}\r\nconnection: close\r\n\r\n", body.len());
            if request.starts_with("head") {
                body.clear();
            } else if request.contains("/owner/cut/") && request.contains("safetensors") {
                body.truncate(100);
            }
            let _ = stream.write_all(&[head.as_bytes(), &body].concat());
        }
    });
    address
}

/// Serves the tiny model as `owner/whole`, and under other names that each have a habit of the real Hub or a fault.
fn hub() -> String {
    let weights = || std::fs::read(tiny().join("model.safetensors")).unwrap();
    let bare = |head: String| (head, Vec::new());
    let storage = serve(move |request| match request.contains("authorization") {
        true => bare("400 ".into()),
        false => ("200 ".into(), weights()),
    });
    let requests = AtomicUsize::new(0);
    serve(move |request| {
        let (name, rest) = request.split(' ').nth(1).unwrap().split_once("/resolve/").unwrap();
        let (revision, file) = rest.split_once('/').unwrap();
        let commit = if ["refs%2fpr%2f1", "def"].contains(&revision) { "def" } else { "abc" };
        let is_weights = file == "model.safetensors";
        let status = match name {
            "/owner/moved" => return bare(format!("307 \r\nlocation: /owner/private/resolve/{rest}")),
            "/owner/private" if !request.contains("authorization: bearer secret") => "401 ".into(),
            "/owner/private" if is_weights => format!("302 \r\nlocation: {storage}/weights"),
            "/owner/down" => "503 \r\nretry-after: 0".into(),
            "/owner/busy" if let turn @ (0 | 1) = requests.fetch_add(1, Relaxed) % 3 => {
                format!("{} \r\nretry-after: 0", [429, 502][turn])
            }
            _ if name.starts_with("/owner/") => "200 ".into(),
            _ => "404 ".into(),
        };
        let Ok(mut body) = std::fs::read(tiny().join(file.replace("pooling", "Pooling"))) else {
            return bare("404 ".into());
        };
        if is_weights && (name == "/owner/other" || commit == "def") {
            *body.iter_mut().nth_back(1).unwrap() ^= 1;
        }
        (format!("{status}\r\nx-repo-commit: {commit}"), body)
    })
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
        (&hub, "owner/down", "the status 503"),
        (&hub, "owner/private", "needs HF_TOKEN"),
        (&hub, "./missing", "is no folder"),
        (&hub, "owner/whole@../up", "is no folder"),
    ] {
        let (done, said) = run(&folder, endpoint, &format!("embed {PEOPLE} --text-model {name} -o v.csv"));
        assert!(!done && said.contains(cause), "{name}: {said}");
    }
    let kept = folder.cache().join("hub/models--owner--cut/snapshots/abc");
    assert!(kept.join("tokenizer.json").exists() && !kept.join("model.safetensors").exists());
    assert!(folder.new_files().is_empty());
}

#[test]
fn the_hub_is_asked_as_its_own_client_asks() {
    let (folder, hub) = (Folder::planted(), hub());
    let home = folder.cache().join("home");
    std::fs::create_dir_all(home.join("hf")).unwrap();
    std::fs::write(home.join("hf/token"), "secret\n").unwrap();
    let read = |name: &str, offline: &str| {
        let mut command = folder.command(&format!("inspect {PEOPLE} --text-model {name}"));
        command.envs([("HF_ENDPOINT", &*hub), ("HF_HOME", "~/hf"), ("TRANSFORMERS_OFFLINE", offline)]);
        let output = command.env("HOME", &home).env("USERPROFILE", &home).output().unwrap();
        output.status.success().then_some(()).ok_or(String::from_utf8(output.stderr).unwrap())
    };
    for name in ["owner/moved", "owner/busy", "owner/whole", "owner/whole@refs/pr/1"] {
        assert!(read(name, "1").unwrap_err().contains("downloads are off"), "{name}");
        assert_eq!((read(name, ""), read(name, "1")), (Ok(()), Ok(())), "{name}");
    }
    assert_eq!(read("owner/whole@def", "1"), Ok(()));
    let kept = folder.cache().join("hub/models--owner--whole");
    let weights = |commit| std::fs::read(kept.join(format!("snapshots/{commit}/model.safetensors"))).unwrap();
    assert!(weights("abc") != weights("def"));
    assert!(kept.join(".no_exist/abc/config_sentence_transformers.json").exists());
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
