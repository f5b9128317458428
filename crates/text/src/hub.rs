//! A model on Hugging Face, and its place in the cache that the Hub's own client keeps.

use std::cell::OnceCell;
use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use nettention_events::{Interrupted, Watch};
use nettention_system::{cache_folder, path_variable, variable, write_whole};
use sha2::{Digest, Sha256};
use ureq::Body;
use ureq::http::Method;

use crate::Error;
use crate::client::{Client, header};
use crate::weights::{WEIGHTS, hexadecimal};

const MEGABYTE: u64 = 1_000_000;
const COMMIT: &str = "x-repo-commit";

pub(crate) struct Hub {
    /// With its owner, and with its revision if one was given.
    pub name: String,
    repository: String,
    revision: String,
    folder: PathBuf,
    /// All files come from one commit: the one whose weights are here, or else the first that the Hub names.
    commit: OnceCell<String>,
    /// None if downloads are off.
    client: Option<Client>,
}

/// Whether it can stand in an address and a path as it is.
pub(crate) fn is_plain(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

fn text_of(name: &str) -> Option<String> {
    variable(name)?.into_string().ok()
}

fn line_in(path: &Path) -> Option<String> {
    Some(fs::read_to_string(path).ok()?.trim().to_owned()).filter(|line| !line.is_empty())
}

impl Hub {
    /// A name without an owner is one of sentence-transformers', as in that library.
    pub fn new(given: &str, may_download: bool) -> Result<Self, Error> {
        let (model, revision) = given.split_once('@').unwrap_or((given, "main"));
        let owner = match model.split('/').count() {
            _ if !model.split('/').chain(revision.split('/')).all(is_plain) => None,
            1 => Some("sentence-transformers/"),
            2 => Some(""),
            _ => None,
        };
        let owner = owner.ok_or_else(|| Error::Name(given.into()))?;
        let repository = format!("{owner}{model}");

        let home = path_variable("HF_HOME").or_else(|| Some(cache_folder()?.join("huggingface")));
        let at_home = |variable, name| path_variable(variable).or_else(|| Some(home.as_ref()?.join(name)));
        let cache = at_home("HF_HUB_CACHE", "hub").ok_or(Error::NoCache)?;
        let is_on = |value: String| ["1", "on", "yes", "true"].contains(&value.to_lowercase().as_str());
        let is_offline =
            ["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"].into_iter().filter_map(text_of).any(is_on);
        let client = (may_download && !is_offline).then(|| {
            let token = text_of("HF_TOKEN").or_else(|| line_in(&at_home("HF_TOKEN_PATH", "token")?));
            Client::new(text_of("HF_ENDPOINT").as_deref().unwrap_or("https://huggingface.co"), token)
        });

        let folder = cache.join(format!("models--{}", repository.replace('/', "--")));
        let known = line_in(&folder.join("refs").join(revision)).unwrap_or_else(|| revision.into());
        let is_whole = is_plain(&known) && folder.join("snapshots").join(&known).join(WEIGHTS).is_file();
        let commit = if is_whole { known.into() } else { OnceCell::new() };
        Ok(Self {
            name: format!("{owner}{given}"),
            repository,
            revision: revision.into(),
            folder,
            commit,
            client,
        })
    }

    pub fn file(&self, file: &str, watch: &Watch) -> Result<PathBuf, Error> {
        match (self.kept("snapshots", file), &self.client) {
            (Some(path), _) => Ok(path),
            (None, Some(client)) => self.download(client, file, watch),
            (None, None) => Err(Error::Absent(self.name.clone())),
        }
    }

    /// That a file does not exist is remembered, so that a second run needs no network.
    pub fn optional_file(&self, file: &str, watch: &Watch) -> Result<Option<PathBuf>, Error> {
        if self.kept(".no_exist", file).is_some() {
            return Ok(None);
        }
        match self.file(file, watch) {
            Err(Error::Unknown { status: 404, .. }) => {
                let _ = self.place(".no_exist", file).map(|path| keep(&path, |_| Ok(())));
                Ok(None)
            }
            // As in sentence-transformers, a model that is here is used as it is when the Hub is out of reach.
            Err(Error::Absent(_) | Error::Download { .. }) if self.kept("snapshots", WEIGHTS).is_some() => {
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }

    fn place(&self, part: &str, file: &str) -> Option<PathBuf> {
        Some(self.folder.join(part).join(self.commit.get()?).join(file))
    }

    fn kept(&self, part: &str, file: &str) -> Option<PathBuf> {
        self.place(part, file).filter(|path| path.is_file())
    }

    fn download(&self, client: &Client, file: &str, watch: &Watch) -> Result<PathBuf, Error> {
        let revision = self.commit.get().unwrap_or(&self.revision).replace('/', "%2F");
        let url = format!("{}/{}/resolve/{revision}/{file}", client.endpoint, self.repository);
        let failed = |reason: String| Error::Download { url: url.clone(), reason };
        let ask = |method, last_has| {
            let answer = client.ask(method, &url, last_has, watch)?;
            match answer.status().as_u16() {
                ..=399 => Ok(answer),
                status @ (401 | 403 | 404) => {
                    Err(Error::Unknown { name: self.name.clone(), file: file.into(), status })
                }
                status => Err(failed(format!("the server answers with the status {status}"))),
            }
        };
        // The commit and the hash stand in the Hub's last answer, which may lead on to a server for large files.
        let about = ask(Method::HEAD, Some(COMMIT))?;
        let commit = header(&about, COMMIT).filter(|commit| is_plain(commit));
        let commit =
            commit.ok_or_else(|| failed("the answer names no commit, as Hugging Face's do".into()))?;
        let commit = self.commit.get_or_init(|| commit.into());
        let sha256 = header(&about, "x-linked-etag").or(header(&about, "etag")).filter(|tag| tag.len() == 64);

        let path = self.folder.join("snapshots").join(commit).join(file);
        if !path.is_file() {
            let (body, stage) = (ask(Method::GET, None)?.into_body(), format!("downloading {file} (MB)"));
            keep(&path, |out| copy(body, out, sha256, &stage, watch)).map_err(|reason| {
                reason.downcast::<Interrupted>().map_or_else(|reason| failed(reason.to_string()), Error::from)
            })?;
        }
        if *commit != self.revision {
            let path = self.folder.join("refs").join(&self.revision);
            keep(&path, |out| out.write_all(commit.as_bytes()))
                .map_err(|reason| Error::file(&path, reason))?;
        }
        Ok(path)
    }
}

fn keep(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    write_whole(path, |out| fill(out))
}

fn copy(body: Body, out: &mut dyn Write, sha256: Option<&str>, stage: &str, watch: &Watch) -> io::Result<()> {
    let steps = body.content_length().unwrap_or(0).div_ceil(MEGABYTE) as usize;
    let (mut reader, mut hasher, mut piece) = (body.into_reader(), Sha256::new(), Vec::new());
    for done in 0.. {
        watch.reach(stage, done, steps).map_err(io::Error::other)?;
        piece.clear();
        if (&mut reader).take(MEGABYTE).read_to_end(&mut piece)? == 0 {
            break;
        }
        hasher.update(&piece);
        out.write_all(&piece)?;
    }
    match sha256 {
        Some(wanted) if wanted != hexadecimal(&hasher.finalize()) => {
            Err(io::Error::other("what arrived has another SHA-256"))
        }
        _ => Ok(()),
    }
}
