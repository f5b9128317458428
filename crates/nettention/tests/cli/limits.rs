//! Running out of disk and of memory.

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
