//! `nettention embed`

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::bail;
use nettention_io::VectorFormat;

use super::console::Resumable;
use super::{Console, GraphArgs, TrainArgs};
use crate::{Checkpoint, Error, Model, Vectors};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nettention embed cora --out vectors.csv
  nettention embed edges.csv --nodes people.csv --out vectors.parquet --dim 128
  nettention embed edges.csv --nodes people.csv --out vectors.csv --model people.safetensors
  nettention embed shop/ --out vectors.csv --ignore customers.email
  nettention embed citeseer --method deepwalk --seed 1 --out vectors.npz
  nettention embed cora --set preset=paper --set steps=500 --out vectors.csv

After Ctrl-C or a kill, the same command resumes from its checkpoint.")]
pub struct Args {
    /// Where the vectors go: .csv, .tsv, .parquet, .npz, or .txt for word2vec text
    #[arg(long, short, value_name = "VECTORS")]
    out: PathBuf,
    /// Also save a model, with which `apply` embeds new nodes
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[command(flatten)]
    graph: GraphArgs,
    #[command(flatten)]
    train: TrainArgs,
    /// Where a long run keeps its state until it ends [default: VECTORS.checkpoint]
    #[arg(long, value_name = "FILE", help_heading = "Resuming")]
    checkpoint: Option<PathBuf>,
    /// The time between two checkpoints
    #[arg(long, value_name = "SECONDS", default_value_t = Checkpoint::EVERY_SECONDS, help_heading = "Resuming")]
    checkpoint_every: u64,
    /// Discard the checkpoint of an earlier run, and start afresh
    #[arg(long, help_heading = "Resuming")]
    restart: bool,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    let embedder = args.train.embedder()?;
    if args.model.is_some() {
        embedder.check_saves_model()?;
    }
    let format = VectorFormat::of(&args.out)?;
    let mut checkpoint =
        Checkpoint::new(args.checkpoint.unwrap_or(args.out.with_added_extension("checkpoint")));
    checkpoint.every = Duration::from_secs(args.checkpoint_every);
    let outputs: Vec<&Path> =
        [&args.out, &checkpoint.path].into_iter().chain(&args.model).map(AsRef::as_ref).collect();
    args.graph.check_outputs(&outputs, &args.train.inputs())?;
    checkpoint.exists()?;
    let network = args.graph.load(console)?;
    format.check_ids(network.graph().ids())?;
    if args.restart {
        checkpoint.remove()?;
    }

    let embedding = match embedder.fit_with(&network, Some(&Resumable(console)), Some(&checkpoint)) {
        Err(Error::Interrupted) if checkpoint.path.exists() => {
            bail!("interrupted; the same command resumes from {}", checkpoint.path.display())
        }
        Err(Error::Method(nettention_models::Error::OtherRun { path, reason })) => {
            bail!("{}: {reason}; delete it or add --restart to start afresh", path.display())
        }
        outcome => outcome?,
    };
    drop(network);
    write(&args.out, &embedding.vectors, args.model.as_deref().zip(embedding.model.as_ref()), console)?;
    Ok(checkpoint.remove()?)
}

/// Vectors and their model share a space, so both files are replaced or neither.
pub fn write(
    path: &Path,
    vectors: &Vectors,
    model: Option<(&Path, &Model)>,
    console: &Console,
) -> anyhow::Result<()> {
    console.stage("writing");
    nettention_system::together(|| {
        crate::write_vectors(path, vectors)?;
        anyhow::Ok(model.map(|(path, model)| model.save(path)).transpose()?)
    })?;
    console.clear();
    let (nodes, dim) = vectors.values().dim();
    console.note(format_args!("wrote {nodes} vectors of {dim} numbers to {}", path.display()));
    if let Ok(VectorFormat::Csv | VectorFormat::Tsv) = VectorFormat::of(path) {
        console.note_apostrophes(path, vectors.ids().iter());
    }
    if let Some((path, _)) = model {
        console.note(format_args!("wrote the model to {}", path.display()));
    }
    Ok(())
}
