//! The text encoder against ONNX Runtime, on the same model and texts.

use std::process::Command;

use anyhow::Result;
use nettention_random::stream;
use rand::Rng;
use rand::seq::SliceRandom;

use super::limits::Limits;
use super::process::measure;
use crate::program::Ours;
use crate::python::{ONNX, Python};

const MODEL: &str = "sentence-transformers/all-MiniLM-L6-v2";
/// The number of texts and their fewest and most words.
const KINDS: [(&str, usize, [usize; 2]); 2] = [("titles", 4000, [3, 16]), ("abstracts", 400, [80, 200])];

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    python: Python,
    #[command(flatten)]
    ours: Ours,
}

pub fn run(args: &Args) -> Result<Limits> {
    let (program, scratch, threads) = (args.ours.program()?, tempfile::tempdir()?, args.ours.threads);
    let [edges, table] = ["edges.csv", "texts.csv"].map(|name| scratch.path().join(name));
    nettention_io::write_table(&edges, &["source", "target"], [["0", "1"]])?;
    let mut ours = program.command("inspect");
    ours.arg(&edges).arg("--nodes").arg(&table).args(["--type", "text=text", "--text-model", MODEL]);
    let with_new_cache = |name: &str| {
        let mut command = Command::new(ours.get_program());
        command.args(ours.get_args()).env("NETTENTION_TEXT_CACHE", scratch.path().join(name));
        measure(&command, threads)
    };
    let write = |count, words| nettention_io::write_table(&table, &["id", "text"], texts(count, words));
    write(2, [3, 4])?;
    with_new_cache("for the download")?;

    let mut limits = Limits::new("");
    for (name, count, words) in KINDS {
        write(count, words)?;
        let (first, again) = (with_new_cache(name)?, with_new_cache(name)?);
        limits.ran(&format!("{count} {name}"), &first, None);
        limits.ran("the same from the cache", &again, None);
        let mut peer = args.python.command(ONNX, "onnx_texts.py")?;
        let seconds =
            limits.peer("the same on ONNX Runtime", peer.arg(&table).arg(threads.to_string()), &args.ours)?;
        limits.at_least(&format!("{name} a second, over ONNX Runtime's"), 0.7, seconds / first.seconds);
    }
    Ok(limits.named(&args.ours, "bench-text", "Our whole process against the peer's encoding alone."))
}

/// Rows of an id and random words, which cost what real ones do.
fn texts(count: usize, [fewest, most]: [usize; 2]) -> impl Iterator<Item = [String; 2]> {
    let words = Vec::from_iter(include_str!("../../../LICENSE").split_whitespace());
    (0..count).map(move |id| {
        let mut rng = stream(0, "texts", id as u64);
        let text = (0..rng.gen_range(fewest..=most)).filter_map(|_| words.choose(&mut rng).copied());
        [id.to_string(), Vec::from_iter(text).join(" ")]
    })
}
