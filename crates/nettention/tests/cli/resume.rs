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

#[cfg(unix)]
#[test]
fn a_signal_leaves_the_old_output_and_a_checkpoint_that_resumes() {
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};

    for (name, number) in [("INT", 2), ("TERM", 15), ("KILL", 9)] {
        let folder = Folder::new();
        folder.write("v.csv", "old");
        let mut endless = folder.command(&format!("{EMBED} --set steps=1000000 --checkpoint-every 0"));
        let mut child = endless.stderr(Stdio::null()).spawn().unwrap();
        while !folder.path("v.csv.checkpoint").exists() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        Command::new("sh").args(["-c", &format!("kill -s {name} {}", child.id())]).status().unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert_eq!(folder.text("v.csv"), "old");
        if name != "KILL" {
            assert_eq!(folder.new_files(), ["v.csv", "v.csv.checkpoint"]);
        }
        interrupt(&folder, &embedder().set("steps", 1_000_000), 1);
    }
}
