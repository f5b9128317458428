//! The `semver` command: a program written against the release must still compile.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::files::{repository, target_folder};
use crate::system::{cargo, git, output_of};

const RELEASE: &str = "6d1d29c";

#[derive(clap::Args)]
pub struct Args {
    /// The crates to check [default: every library that the release published]
    #[arg(value_name = "CRATE")]
    crates: Vec<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let probe = cargo().args(["semver-checks", "--version"]).output()?;
    ensure!(
        probe.status.success(),
        "cargo-semver-checks is missing; get it with `cargo install --locked cargo-semver-checks`"
    );
    let released = released_libraries()?;
    if let Some(unknown) = args.crates.iter().find(|name| !released.contains(name)) {
        anyhow::bail!("{unknown} is none of the released libraries: {}", released.join(", "));
    }
    let (names, folder) =
        (if args.crates.is_empty() { &released } else { &args.crates }, target_folder().join("semver"));
    let source = folder.join(RELEASE);
    if !source.join("Cargo.toml").exists() {
        git(&[
            "clone",
            "--quiet",
            "--no-checkout",
            &repository().to_string_lossy(),
            &source.to_string_lossy(),
        ])?;
        git(&["-C", &source.to_string_lossy(), "checkout", "--quiet", RELEASE])?;
    }
    let (old, new) =
        (describe(&source, names, &folder, "old")?, describe(repository(), names, &folder, "new")?);
    let mut broken = Vec::new();
    for ((name, old), new) in names.iter().zip(old).zip(new) {
        let mut check = cargo();
        // From 0.1 to 0.2 the tool would allow anything.
        check.args(["semver-checks", "--release-type", "minor"]);
        check.arg("--baseline-rustdoc").arg(old).arg("--current-rustdoc").arg(new);
        broken.extend((!check.status()?.success()).then_some(name.as_str()));
    }
    ensure!(broken.is_empty(), "the check against the release {RELEASE} failed for {}", broken.join(", "));
    Ok(())
}

/// The rustdoc JSON of each crate of one checkout. The tool itself would build every crate's dependencies apart.
fn describe(source: &Path, names: &[String], folder: &Path, side: &str) -> Result<Vec<PathBuf>> {
    let flags = "-Z unstable-options --output-format=json --document-private-items --document-hidden-items \
                 --cap-lints=allow";
    let mut doc = cargo();
    doc.current_dir(source).env("RUSTC_BOOTSTRAP", "1").env("RUSTDOCFLAGS", flags);
    doc.args(["doc", "--lib", "--no-deps", "--target-dir"]).arg(folder);
    ensure!(
        doc.args(names.iter().flat_map(|name| ["--package", name])).status()?.success(),
        "cargo doc failed"
    );
    let keep = |name: &String| {
        let (file, kept) =
            (format!("{}.json", name.replace('-', "_")), folder.join(format!("{side}-{name}.json")));
        std::fs::rename(folder.join("doc").join(file), &kept)?;
        Ok(kept)
    };
    names.iter().map(keep).collect()
}

/// A crate that is newer than the release has nothing to be compared with.
fn released_libraries() -> Result<Vec<String>> {
    let lock = git(&["show", &format!("{RELEASE}:Cargo.lock")])
        .with_context(|| format!("this clone lacks the release {RELEASE}; try `git fetch --unshallow`"))?;
    let metadata = output_of(cargo().args(["metadata", "--no-deps", "--format-version", "1"]))?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let packages = metadata["packages"].as_array().context("cargo lists no packages")?;
    let published = packages.iter().filter(|package| package["publish"].is_null());
    let names = published.filter_map(|package| package["name"].as_str());
    Ok(names.filter(|name| lock.contains(&format!("name = \"{name}\""))).map(Into::into).collect())
}
