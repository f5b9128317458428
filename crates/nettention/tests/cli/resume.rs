use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use nettention::{Checkpoint, Embedder, Error, Event};

use crate::support::{Folder, PEOPLE};

const EMBED: &str =
    "embed edges.csv --nodes people.csv --dim 4 --set steps=12 --out v.csv --model m.safetensors";

/// Fits until `steps` more training steps have ended, and leaves `v.csv.checkpoint`.
pub fn interrupt(folder: &Folder, embedder: &Embedder, steps: usize) {
    let taken = AtomicUsize::new(0);
    let observer = |event: Event| match event {
        Event::Step { losses: [_, ..], .. } if taken.fetch_add(1, SeqCst) + 1 == steps => {
            ControlFlow::Break(())
        }
        _ => ControlFlow::Continue(()),
    };
    let checkpoint = Checkpoint::new(folder.path("v.csv.checkpoint"));
    let outcome = embedder.fit_with(&folder.network(), Some(&observer), Some(&checkpoint));
    assert!(matches!(outcome, Err(Error::Interrupted)), "{:?}", outcome.err());
}

fn embedder() -> Embedder {
    Embedder::default().dim(4).set("steps", 12)
}

#[test]
fn a_twice_resumed_run_ends_with_the_same_bytes() {
    let (unbroken, broken) = (Folder::new(), Folder::new());
    unbroken.ok(EMBED);
    interrupt(&broken, &embedder(), 3);
    interrupt(&broken, &embedder(), 4);
    assert!(broken.ok(&format!("{EMBED} --threads 1")).err.contains("resuming"));
    assert_eq!(broken.new_files(), ["m.safetensors", "v.csv"]);
    for name in broken.new_files() {
        assert!(broken.bytes(&name) == unbroken.bytes(&name), "{name}");
    }
}

#[test]
fn a_resumed_run_takes_only_the_remaining_steps() {
    let folder = Folder::new();
    interrupt(&folder, &embedder(), 5);
    let taken = AtomicUsize::new(0);
    let observer = |event: Event| {
        taken.fetch_add(usize::from(matches!(event, Event::Step { losses: [_, ..], .. })), SeqCst);
        ControlFlow::Continue(())
    };
    let checkpoint = Checkpoint::new(folder.path("v.csv.checkpoint"));
    embedder().fit_with(&folder.network(), Some(&observer), Some(&checkpoint)).unwrap();
    assert_eq!(taken.into_inner(), 7);
}

#[test]
fn a_checkpoint_of_another_run_is_refused_until_restart() {
    let folder = Folder::new();
    interrupt(&folder, &embedder(), 3);
    folder.refuses(&format!("{EMBED} --seed 1"), 1, "seed 0, not 1; delete it or add --restart");
    folder.refuses(&format!("{EMBED} --set steps=13"), 1, "steps 12, not 13");
    folder.refuses(&EMBED.replace("--dim 4", "--dim 5"), 1, "dim 4, not 5");
    folder.refuses(
        &format!("embed {PEOPLE} --method smoothed --out v.csv"),
        1,
        "method nettention, not smoothed",
    );
    folder.refuses(&format!("{EMBED} --ignore age"), 1, "other nodes, edges or attributes");
    folder.write("edges.csv", folder.text("edges.csv").replace("gus,jo", "gus,kit"));
    folder.refuses(EMBED, 1, "other nodes, edges or attributes");
    folder.write("v.csv.checkpoint", &folder.bytes("v.csv.checkpoint")[..2000]);
    folder.refuses(EMBED, 1, "the checkpoint is damaged");
    assert!(!folder.ok(&format!("{EMBED} --restart")).err.contains("resuming"));
    assert_eq!(folder.new_files(), ["m.safetensors", "v.csv"]);
}

#[test]
fn a_file_that_is_no_checkpoint_is_never_discarded() {
    let folder = Folder::new();
    folder.ok(EMBED);
    for contents in [&b"my notes"[..], b"", &folder.bytes("m.safetensors")] {
        folder.write("notes.txt", contents);
        for restart in ["", "--restart"] {
            folder.refuses(
                &format!("{EMBED} --checkpoint notes.txt {restart}"),
                1,
                "no nettention checkpoint",
            );
        }
        assert!(matches!(
            Checkpoint::new(folder.path("notes.txt")).remove(),
            Err(nettention_models::Error::NotACheckpoint { .. })
        ));
        assert!(folder.bytes("notes.txt") == contents);
    }
}

/// Sends `signals` to a run once it trains, and gives the one that ended it.
#[cfg(unix)]
fn signalled(folder: &Folder, first: &str, signals: &[&str]) -> Option<i32> {
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};

    let mut endless =
        folder.command_after(first, &format!("{EMBED} --set steps=1000000 --checkpoint-every 0"));
    let mut child = endless.stderr(Stdio::piped()).spawn().unwrap();
    while !folder.path("v.csv.checkpoint").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    let kills = Vec::from_iter(signals.iter().map(|name| format!("kill -s {name} {}", child.id())));
    Command::new("sh").args(["-c", &kills.join("; sleep 0.3; ")]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    let saved = String::from_utf8(output.stderr).unwrap().contains("the same command resumes");
    assert_eq!(saved, signals != ["KILL"], "{signals:?}");
    output.status.signal()
}

#[cfg(unix)]
#[test]
fn a_signal_leaves_the_old_output_and_a_checkpoint_that_resumes() {
    for (name, number) in [("HUP", 1), ("INT", 2), ("TERM", 15), ("KILL", 9)] {
        let folder = Folder::new();
        folder.write("v.csv", "old");
        if name == "HUP" && hangups_are_ignored() {
            continue;
        }
        assert_eq!(signalled(&folder, ":", &[name]), Some(number));
        assert_eq!(folder.text("v.csv"), "old");
        if name != "KILL" {
            assert_eq!(folder.new_files(), ["v.csv", "v.csv.checkpoint"]);
        }
        interrupt(&folder, &embedder().set("steps", 1_000_000), 1);
    }
}

/// Whether the tests themselves run under `nohup`, which their children inherit.
#[cfg(unix)]
fn hangups_are_ignored() -> bool {
    std::process::Command::new("sh").args(["-c", "kill -s HUP $$"]).status().unwrap().success()
}

#[cfg(unix)]
#[test]
fn a_run_under_nohup_outlives_its_terminal() {
    assert_eq!(signalled(&Folder::new(), "trap '' HUP", &["HUP", "TERM"]), Some(15));
}
