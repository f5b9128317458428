//! Keeping a run's state in a file, and handing it only to the same run.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use nettention_graph::Graph;
use nettention_store::{self as store, Format};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::training::Recorder;
use crate::{Checkpoints, Error, LossCurve, Method, Run, Settings, Stored};

const FORMAT: Format = Format { kind: "checkpoint", version: 1 };
/// How a checkpoint's header starts, after its length. One that was cut short or changed later on still has it.
const SIGNATURE: &[u8] = br#"{"__metadata__":{"nettention":"{\"kind\":\"checkpoint\""#;

/// A file in which a fit keeps its state, and from which it resumes if the file is there.
///
/// The file outlives the fit, so that a failure to write the results loses little: [`remove`](Self::remove) it
/// once they are safe.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Checkpoint {
    /// Where the state is kept.
    pub path: PathBuf,
    /// The time between two saves. A fit also saves when its observer stops it.
    pub every: Duration,
}

impl Checkpoint {
    /// The time between two saves, unless it is changed.
    pub const EVERY_SECONDS: u64 = 30;

    /// A checkpoint at `path`, saved every 30 seconds.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), every: Duration::from_secs(Self::EVERY_SECONDS) }
    }

    /// Deletes the checkpoint, if there is one, damaged or not.
    ///
    /// # Errors
    /// As for [`exists`](Self::exists); the other file stays.
    pub fn remove(&self) -> Result<(), Error> {
        if !self.exists()? {
            return Ok(());
        }
        std::fs::remove_file(nettention_system::destination(&self.path))
            .map_err(|reason| self.failure(reason))
    }

    /// Whether there is a checkpoint at its path.
    ///
    /// # Errors
    /// [`Error::NotACheckpoint`] if anything else is there, and [`Error::File`] if the system refuses.
    pub fn exists(&self) -> Result<bool, Error> {
        let mut start = Vec::new();
        match self.path.metadata() {
            Err(reason) if reason.kind() == ErrorKind::NotFound => return Ok(false),
            Ok(found) if !found.is_file() => {}
            _ => {
                let read = File::open(&self.path).and_then(|file| file.take(128).read_to_end(&mut start));
                read.map_err(|reason| self.failure(reason))?;
            }
        }
        if start.get(8..).is_some_and(|header| header.starts_with(SIGNATURE)) {
            Ok(true)
        } else {
            Err(Error::NotACheckpoint { path: self.path.clone() })
        }
    }

    fn failure(&self, reason: std::io::Error) -> Error {
        Error::File { path: self.path.clone(), reason }
    }
}

/// Everything that decides a run's result.
#[derive(Clone, Serialize, Deserialize)]
struct Identity {
    /// Only for messages: another release resumes the run if the method still trains as it did.
    release: String,
    #[serde(default = "first_revision")]
    revision: u32,
    method: String,
    dim: usize,
    seed: u64,
    settings: Settings,
    data: String,
}

/// Release 0.1.0 wrote no revision.
fn first_revision() -> u32 {
    1
}

impl Identity {
    /// The first thing that `now` does differently. A setting that is newer than this run had its default in it;
    /// where it has none, the revision tells.
    fn difference(&self, now: &Self, defaults: &Settings) -> Option<String> {
        fn differs<T: PartialEq + std::fmt::Display>(what: &str, then: T, now: T) -> Option<String> {
            (then != now).then(|| format!("{what} {then}, not {now}"))
        }
        let setting =
            |(key, value): (&String, _)| differs(key, self.settings.get(key).or(defaults.get(key))?, value);
        let trained_otherwise = || {
            let Self { release, method, revision, .. } = self;
            format!(
                "release {release}, which trained {method} otherwise (revision {revision}, not {})",
                now.revision
            )
        };
        (self.data != now.data)
            .then(|| "other nodes, edges or attributes".into())
            .or_else(|| differs("method", &self.method, &now.method))
            .or_else(|| (self.revision != now.revision).then(trained_otherwise))
            .or_else(|| differs("dim", self.dim, now.dim))
            .or_else(|| differs("seed", self.seed, now.seed))
            .or_else(|| now.settings.iter().find_map(setting))
    }
}

#[derive(Serialize, Deserialize)]
struct Description {
    run: Identity,
    losses: Vec<LossCurve>,
}

fn fingerprint(graph: &Graph) -> String {
    let matrix = graph.attributes().matrix();
    let mut hasher = Sha256::new();
    hasher.update(serde_json::to_vec(graph.attributes().fields()).expect("plain data has a JSON form"));
    let mut record = Vec::new();
    for (node, row) in (0..).zip(matrix.outer_iterator()) {
        let id = graph.ids().name(node);
        record.clear();
        record.extend((id.len() as u64).to_le_bytes());
        record.extend(id.bytes());
        for (indices, values) in [(graph.neighbours(node), graph.weights(node)), (row.indices(), row.data())]
        {
            record.extend((indices.len() as u64).to_le_bytes());
            record.extend(indices.iter().flat_map(|index| index.to_le_bytes()));
            record.extend(values.iter().flat_map(|value| value.to_le_bytes()));
        }
        hasher.update(&record);
    }
    add_edge_table(graph, &mut hasher);
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Adds nothing for a plain graph, whose fingerprint is thus the one in the checkpoints of release 0.1.0.
fn add_edge_table(graph: &Graph, hasher: &mut Sha256) {
    if let Some(kinds) = graph.kinds() {
        hasher.update(serde_json::json!(kinds.names()).to_string());
        hasher.update(kinds.of_nodes());
    }
    let types = graph.edge_types();
    if graph.is_directed() || graph.is_signed() || graph.has_times() || !types.is_empty() {
        hasher.update(serde_json::json!([graph.is_directed(), graph.repeats(), types]).to_string());
        for edge in graph.rows() {
            let words = [edge.source, edge.target, edge.weight.to_bits(), edge.edge_type.into()];
            hasher.update(words.map(u32::to_le_bytes).as_flattened());
            hasher.update(edge.time.unwrap_or(f64::INFINITY).to_le_bytes());
        }
    }
}

fn read(path: &Path) -> Result<(Description, Stored), Error> {
    let bytes = std::fs::read(path).map_err(|reason| Error::File { path: path.into(), reason })?;
    FORMAT.decode(&bytes).map_err(|reason| Error::OtherRun { path: path.into(), reason: reason.to_string() })
}

/// A [`Checkpoint`] in the service of one run.
pub(crate) struct Keeper<'a> {
    checkpoint: &'a Checkpoint,
    recorder: &'a Recorder<'a>,
    /// Made on first use, so that a short run never hashes its data.
    identity: LazyLock<Identity, Box<dyn FnOnce() -> Identity + Send + 'a>>,
    resumes: bool,
    last_save: Mutex<Instant>,
}

impl<'a> Keeper<'a> {
    /// Refuses the file of another run at once, even for a method that would never ask for it.
    pub fn open(
        checkpoint: &'a Checkpoint,
        (name, method): (&'a str, &'a dyn Method),
        graph: &'a Graph,
        run: &'a Run,
        recorder: &'a Recorder<'a>,
    ) -> Result<Self, Error> {
        let identity = LazyLock::new(Box::new(move || Identity {
            release: env!("CARGO_PKG_VERSION").into(),
            revision: method.revision(),
            method: name.into(),
            dim: run.dim,
            seed: run.seed,
            settings: method.settings(),
            data: fingerprint(graph),
        }) as Box<dyn FnOnce() -> Identity + Send>);
        let (path, resumes) = (&checkpoint.path, checkpoint.exists()?);
        if resumes {
            let (found, defaults) = (read(path)?.0, crate::method(name, &Settings::new())?.settings());
            if let Some(difference) = found.run.difference(&identity, &defaults) {
                let reason = format!("this checkpoint is of a run with {difference}");
                return Err(Error::OtherRun { path: path.clone(), reason });
            }
            recorder.resume(found.losses);
            run.note(&format!("resuming from {}", path.display()))?;
        }
        Ok(Self { checkpoint, recorder, identity, resumes, last_save: Mutex::new(Instant::now()) })
    }
}

impl Checkpoints for Keeper<'_> {
    fn load(&self) -> Result<Option<Stored>, Box<dyn std::error::Error + Send + Sync>> {
        Ok(if self.resumes { Some(read(&self.checkpoint.path)?.1) } else { None })
    }

    fn is_due(&self) -> bool {
        self.last_save.lock().unwrap_or_else(PoisonError::into_inner).elapsed() >= self.checkpoint.every
    }

    fn save(&self, state: &Stored) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
        let description = Description { run: self.identity.clone(), losses: self.recorder.curves() };
        self.checkpoint.exists()?;
        store::write(&self.checkpoint.path, &FORMAT.encode(&description, state))?;
        *self.last_save.lock().unwrap_or_else(PoisonError::into_inner) = Instant::now();
        Ok(())
    }
}
