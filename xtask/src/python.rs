//! Python environments for the peers, built on first use from pinned requirements.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use anyhow::{Context, Result};

use crate::files::{from_variable, repository, target_folder};
use crate::system::output_of;

/// One file of xtask/peers/requirements.
#[derive(Clone, Copy)]
pub struct Environment {
    name: &'static str,
    /// What a ready interpreter must have.
    modules: &'static [&'static str],
}

pub const XGBOOST: Environment = Environment { name: "xgboost", modules: &["xgboost", "sklearn"] };
pub const SCIPY: Environment = Environment { name: "scipy", modules: &["scipy", "sklearn", "pandas"] };
pub const TASK_PEERS: Environment =
    Environment { modules: &["torch", "lightgbm", "sklearn", "pandas"], ..PYTORCH };
pub const LIGHTGBM: Environment = Environment { modules: &["lightgbm", "sklearn", "pandas"], ..PYTORCH };
pub const HISTORIES: Environment = Environment { name: "histories", modules: &["duckdb", "featuretools"] };
pub const CLEORA: Environment = Environment { name: "cleora", modules: &["pycleora", "scipy", "sklearn"] };
pub const ONNX: Environment =
    Environment { name: "onnx", modules: &["onnxruntime", "tokenizers", "huggingface_hub"] };
pub const PECANPY: Environment = Environment { name: "pecanpy", modules: &["pecanpy", "sklearn"] };
pub const PYTORCH: Environment =
    Environment { name: "pytorch", modules: &["torch", "torch_geometric", "gensim", "sklearn", "pandas"] };

#[derive(clap::Args, Default)]
pub struct Python {
    /// A ready Python interpreter, used for every peer whose packages it has [default: $XTASK_PYTHON]
    #[arg(long = "python", value_name = "PATH")]
    ready: Option<PathBuf>,
    /// Where Python environments are built [default: $XTASK_ENVIRONMENTS, or target/peers]
    #[arg(long, value_name = "FOLDER")]
    environments: Option<PathBuf>,
}

impl Python {
    /// The command that runs `script` of xtask/peers.
    pub fn command(&self, environment: Environment, script: &str) -> Result<Command> {
        let interpreter = match self.ready.clone().or_else(|| from_variable("XTASK_PYTHON")) {
            Some(ready) if environment.is_in(&ready)? => ready,
            _ => {
                let chosen = self.environments.clone().or_else(|| from_variable("XTASK_ENVIRONMENTS"));
                environment.build(&chosen.unwrap_or_else(|| target_folder().join("peers")))?
            }
        };
        let mut command = Command::new(interpreter);
        command.arg(peers().join(script));
        Ok(command)
    }
}

impl Environment {
    fn is_in(self, interpreter: &Path) -> Result<bool> {
        let probe = "import importlib.util as u, sys; sys.exit(not all(map(u.find_spec, sys.argv[1:])))";
        let status = Command::new(interpreter).args(["-c", probe]).args(self.modules).status();
        Ok(status.with_context(|| format!("{} does not start", interpreter.display()))?.success())
    }

    fn build(self, parent: &Path) -> Result<PathBuf> {
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let _building = ONE_AT_A_TIME.lock();
        let requirements = peers().join("requirements").join(self.name).with_extension("txt");
        let folder = parent.join(self.name);
        let interpreter = folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
        // Written last, so that a broken installation is done again.
        let stamp = folder.join("installed.txt");
        let wanted = fs::read(&requirements)?;
        if fs::read(&stamp).is_ok_and(|installed| installed == wanted) && interpreter.exists() {
            return Ok(interpreter);
        }
        eprintln!("setting up {} from {}", folder.display(), requirements.display());
        let system = if cfg!(windows) { "python" } else { "python3" };
        succeed(Command::new(system).args(["-m", "venv", "--clear"]).arg(&folder))
            .with_context(|| format!("it needs Python 3.11 or 3.12 with venv, as `{system}` on the PATH"))?;
        let install = [
            "-m",
            "pip",
            "install",
            "--quiet",
            "--no-compile",
            "--disable-pip-version-check",
            "--requirement",
        ];
        succeed(Command::new(&interpreter).args(install).arg(&requirements))
            .with_context(|| format!("pip could not install the pinned {} requirements", self.name))?;
        fs::write(stamp, wanted)?;
        Ok(interpreter)
    }
}

fn peers() -> PathBuf {
    repository().join("xtask/peers")
}

fn succeed(command: &mut Command) -> Result<()> {
    output_of(command).map(drop)
}
