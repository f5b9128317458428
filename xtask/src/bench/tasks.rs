//! `predict` and `links` on the real tasks, against the Python peers.

use anyhow::Result;

use super::limits::Limits;
use super::process::measure;
use crate::cells::Verb;
use crate::program::Ours;
use crate::python::TASK_PEERS;
use crate::tasks::Scorer;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scorer: Scorer,
    /// Leave out the peers, which need PyTorch, and the checks against them
    #[arg(long)]
    no_peers: bool,
    #[command(flatten)]
    ours: Ours,
}

const NOTE: &str = "Whole processes. The peers' trees and networks use one thread.";

pub fn predict(args: &Args) -> Result<Limits> {
    let (program, scratch, mut limits) = (args.ours.program()?, tempfile::tempdir()?, Limits::new("Score"));
    for (name, folder) in args.scorer.tasks(Verb::Predict)? {
        let mut run = |command: &str, flags: &[&str]| -> Result<f64> {
            let scored =
                args.scorer.score(&folder, scratch.path(), &program, program.command(command).args(flags))?;
            limits.timed(
                format!("{name}: {command} {}", flags.concat()).trim(),
                scored.seconds,
                None,
                Some(scored.score),
            );
            Ok(scored.seconds)
        };
        let (embed, full, quick) = (run("embed", &[])?, run("predict", &[])?, run("predict", &["--quick"])?);
        limits.at_most(&format!("{name}: time of --quick over that of embed"), 2.0, quick / embed);
        if !args.no_peers {
            let mut peers = args.scorer.python.command(TASK_PEERS, "tasks/node_peers.py")?;
            let peers =
                measure(peers.arg(&folder).arg(scratch.path().join("vectors.npz")), args.ours.threads)?;
            limits.ran(&format!("{name}: the peers and their recipe"), &peers, peers.printed.last().copied());
            limits.at_most(
                &format!("{name}: time over that of embed and the peers"),
                1.0,
                full / (embed + peers.seconds),
            );
        }
    }
    Ok(limits.named(&args.ours, "bench-predict", &format!("{NOTE} Their score is the recipe's.")))
}

pub fn links(args: &Args) -> Result<Limits> {
    let (program, scratch, mut limits) =
        (args.ours.program()?, tempfile::tempdir()?, Limits::new("Capped recall"));
    for (name, folder) in args.scorer.tasks(Verb::Links)? {
        let ours = args.scorer.score(&folder, scratch.path(), &program, &program.command("links"))?;
        limits.timed(&format!("{name}: links"), ours.seconds, None, Some(ours.score));
        if !args.no_peers {
            let mut peers = args.scorer.python.command(TASK_PEERS, "tasks/link_peers.py")?;
            let peers = measure(peers.arg(&folder), args.ours.threads)?;
            limits.ran(&format!("{name}: the peers"), &peers, peers.printed.iter().copied().reduce(f64::max));
            limits.at_most(
                &format!("{name}: time over that of the peers"),
                1.0,
                ours.seconds / peers.seconds,
            );
        }
    }
    Ok(limits.named(
        &args.ours,
        "bench-links",
        &format!("{NOTE} Their capped recall is the best among them."),
    ))
}
