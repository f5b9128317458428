//! The files that a command will write, which must not replace its inputs.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::ensure;

#[derive(Default)]
pub struct Outputs(OnceLock<Vec<PathBuf>>);

impl Outputs {
    /// Refuses outputs that cannot be written, or that would replace each other or one of `inputs`.
    pub fn check<'a>(&self, outputs: &[&Path], inputs: impl Iterator<Item = &'a Path>) -> anyhow::Result<()> {
        self.0.get_or_init(|| outputs.iter().map(|path| path.to_path_buf()).collect());
        self.check_read(&Vec::from_iter(inputs.map(PathBuf::from)))?;
        let places = Vec::from_iter(outputs.iter().map(|output| nettention_system::destination(output)));
        for (at, output) in outputs.iter().enumerate() {
            ensure!(
                !places[..at].contains(&places[at]),
                "{}: two outputs cannot share one file",
                output.display()
            );
        }
        Ok(())
    }

    /// Checks them again after reading, which can find more inputs, such as the files of a folder.
    pub fn check_read(&self, files: &[PathBuf]) -> anyhow::Result<()> {
        Ok(self
            .0
            .get()
            .into_iter()
            .flatten()
            .try_for_each(|output| nettention_io::check_output(output, files))?)
    }
}
