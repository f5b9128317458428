//! The flag by which a command also writes its answers as a page.

use std::path::{Path, PathBuf};

use super::{Console, extension};
use crate::ReportOptions;

#[derive(clap::Args)]
pub struct PageArgs {
    /// Also write one page with the answers, to search and to pass on
    #[arg(long, value_name = "REPORT.html")]
    report: Option<PathBuf>,
}

impl PageArgs {
    /// Where the page goes, if one is wanted.
    pub fn path(&self) -> anyhow::Result<Option<&Path>> {
        self.report.iter().try_for_each(|path| extension::check(path, ["html", "htm"]).map(drop))?;
        Ok(self.report.as_deref())
    }

    pub fn is_wanted(&self) -> bool {
        self.report.is_some()
    }

    /// `page` is there if one is wanted.
    pub fn write(&self, page: Option<&str>) -> anyhow::Result<()> {
        self.report.as_ref().zip(page).map_or(Ok(()), |(path, page)| write(path, page))
    }

    pub fn tell(&self, console: &Console) {
        self.report.iter().for_each(|path| tell(path, console));
    }
}

/// A page that is headed by the name of its data, without their folder or server.
pub fn headed(data: &str) -> ReportOptions {
    ReportOptions::new(Path::new(data).file_name().map_or(data.into(), |name| name.to_string_lossy()))
}

pub fn write(path: &Path, page: &str) -> anyhow::Result<()> {
    Ok(nettention_io::write_whole(path, |file| file.write_all(page.as_bytes()))?)
}

pub fn tell(path: &Path, console: &Console) {
    console.note(format_args!("wrote the page {}; open it in a browser", path.display()));
}
