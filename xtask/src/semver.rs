//! The `semver` command: a program written against the release must still compile.

use anyhow::{Context, Result, ensure};
use serde_json::Value;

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
    let mut check = cargo();
    // From 0.1 to 0.2 the tool would allow anything. The other features add no item, and need system libraries.
    check.args(["semver-checks", "--baseline-rev", RELEASE, "--release-type", "minor", "--default-features"]);
    for name in if args.crates.is_empty() { &released } else { &args.crates } {
        check.args(["--package", name]);
    }
    ensure!(check.status()?.success(), "the check against the release {RELEASE} failed");
    Ok(())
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
