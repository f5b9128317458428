//! Running out of disk and of memory, and what may be shown.

use crate::support::{Folder, PEOPLE};

#[test]
fn a_failed_write_leaves_the_old_file_whole() {
    let folder = Folder::new();
    folder.write("v.csv", "old");
    let mut embed =
        folder.command_after("ulimit -f 1", &format!("embed {PEOPLE} --method smoothed --out v.csv"));
    assert_eq!(embed.output().unwrap().status.code(), Some(1));
    assert_eq!((folder.text("v.csv"), folder.new_files()), ("old".into(), vec!["v.csv".into()]));
}

#[test]
fn vectors_stay_with_a_model_that_cannot_be_replaced() {
    let folder = Folder::new();
    ["v.csv", "m"].into_iter().for_each(|name| folder.write(name, "old"));
    // Room for the vectors, but not for the model.
    let embed = format!("embed {PEOPLE} --dim 2 --set steps=1 --out v.csv --model m");
    let output = folder.command_after("ulimit -f 2", &embed).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stderr).unwrap().contains("error: m: "));
    assert_eq!([folder.text("v.csv"), folder.text("m")], ["old", "old"]);
    assert_eq!(folder.new_files(), ["m", "v.csv"]);
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_is_a_failure_with_advice() {
    let folder = Folder::new();
    folder.write("v.npz", "old");
    // The first is refused beforehand. The second passes that check, and then an allocation fails.
    for (flags, cause) in [("--dim 4096", "smaller dim"), ("--dim 256", "out of memory: ulimit allows")] {
        let embed = format!("embed pubmed {flags} --threads 2 --out v.npz");
        let output = folder.command_after("ulimit -d 80000", &embed).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && said.contains(cause), "{:?}: {said}", output.status);
        assert_eq!((folder.text("v.npz"), folder.new_files()), ("old".into(), vec!["v.npz".into()]));
    }
}

#[test]
fn what_is_shown_is_short_and_steers_no_terminal() {
    let (folder, odd) = (Folder::planted(), "\u{202e}\u{9b}2J");
    let (edges, people) = (folder.text("edges.csv"), folder.text("people.csv"));
    let people =
        people.replace("team0", &format!("{odd}{}", "x".repeat(10_000))).replace("n1,", &format!("n1{odd},"));
    folder.write("people.csv", people.replace(",words", &format!(",words{odd}")));
    folder.write(
        "edges.csv",
        edges.replace("n1,", &format!("n1{odd},")).replace("n1\n", &format!("n1{odd}\n")),
    );
    folder.ok(&format!("embed {PEOPLE} --method smoothed --dim 8 -o v.csv"));
    for command in [
        format!("inspect {PEOPLE} --label team"),
        format!("clusters {PEOPLE} --vectors v.csv -o groups.csv"),
        "similar v.csv n0 --top 149".into(),
    ] {
        let printed = folder.ok(&command);
        let all = printed.out + &printed.err;
        assert!(!all.contains(['\u{202e}', '\u{9b}']) && !all.contains(&"x".repeat(300)), "{command}: {all}");
    }
    let json = folder.ok("similar v.csv n0 --top 149 --json").out;
    assert!(
        json.is_ascii()
            && serde_json::from_str::<serde_json::Value>(&json).unwrap().to_string().contains(odd)
    );
}

#[test]
fn an_apostrophe_is_told_of_once() {
    let folder = Folder::new();
    folder.write("edges.csv", "from,to\n@ann,@bo\n@bo,cy\ncy,@ann\n");
    for (out, count) in [("v.csv", 1), ("v.npz", 0)] {
        let said = folder.ok(&format!("embed edges.csv --method deepwalk --dim 2 -o {out}")).err;
        assert_eq!(said.matches("\"@ann\" have an apostrophe").count(), count, "{said}");
    }
}
