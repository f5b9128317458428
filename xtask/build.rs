//! Embeds the sources that results depend on, so that a cell is keyed by the code that was compiled, even if
//! the files change during a long run.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

const CRATES: [&str; 7] = ["eval", "graph", "models", "nn", "random", "tensor", "train"];

fn main() -> io::Result<()> {
    let crates = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets it")).join("../crates");
    let mut entries = Vec::new();
    for name in CRATES {
        let folder = crates.join(name).join("src");
        println!("cargo::rerun-if-changed={}", folder.display());
        collect(&folder, name, &mut entries)?;
    }
    entries.sort();
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    fs::write(out.join("sources.rs"), format!("&[{}]", entries.join(",\n")))
}

fn collect(folder: &Path, prefix: &str, entries: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, name) = (entry.path(), format!("{prefix}/{}", entry.file_name().display()));
        if path.is_dir() {
            collect(&path, &name, entries)?;
        } else if let Some(module) = name.strip_suffix(".rs") {
            entries.push(format!("({module:?}, {:?})", fs::read_to_string(&path)?));
        }
    }
    Ok(())
}
