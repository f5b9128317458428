//! Where a model's files are: in a folder, or in Hugging Face's cache after a download.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use hf_hub::Cache;
use nettention_system::{cache_folder, variable, web_config, write_whole};
use sha2::{Digest, Sha256};
use ureq::http::Response;
use ureq::typestate::WithoutBody;
use ureq::{Body, RequestBuilder};

use crate::Error;
use crate::watch::Watch;
use crate::weights::hexadecimal;

const MEGABYTE: u64 = 1_000_000;

pub(crate) enum Source {
    Folder(PathBuf),
    Hub(Hub),
}

pub(crate) struct Hub {
    name: String,
    cache: Cache,
    may_download: bool,
}

impl Source {
    /// A folder wins over a name. A name without an owner is one of sentence-transformers', as in that library.
    pub fn of(given: &Path, may_download: bool) -> Result<Self, Error> {
        if given.is_dir() {
            return Ok(Self::Folder(given.into()));
        }
        let given = given.to_string_lossy();
        let name = match given.split('/').collect::<Vec<_>>()[..] {
            [model] if is_plain(model) => format!("sentence-transformers/{model}"),
            [owner, model] if is_plain(owner) && is_plain(model) => given.to_string(),
            _ => return Err(Error::Name(given.into())),
        };
        let home =
            || variable("HF_HOME").map(PathBuf::from).or_else(|| Some(cache_folder()?.join("huggingface")));
        let folder = variable("HF_HUB_CACHE").map(PathBuf::from).or_else(|| Some(home()?.join("hub")));
        let is_offline = text_of("HF_HUB_OFFLINE")
            .is_some_and(|value| ["1", "on", "yes", "true"].contains(&value.to_lowercase().as_str()));
        let cache = Cache::new(folder.ok_or(Error::NoCache)?);
        Ok(Self::Hub(Hub { name, cache, may_download: may_download && !is_offline }))
    }

    /// What a saved model records. Of a folder that is the last name alone, since such a file may be shared.
    pub fn name(&self) -> String {
        match self {
            Self::Hub(hub) => hub.name.clone(),
            Self::Folder(folder) => {
                let whole = folder.canonicalize().unwrap_or_else(|_| folder.clone());
                whole.file_name().unwrap_or_default().to_string_lossy().into()
            }
        }
    }

    pub fn file(&self, file: &str, watch: &Watch) -> Result<PathBuf, Error> {
        match self {
            Self::Folder(folder) if folder.join(file).is_file() => Ok(folder.join(file)),
            Self::Folder(folder) => {
                Err(Error::file(folder, format!("it lacks {file}, which a sentence-transformers model has")))
            }
            Self::Hub(hub) => match hub.cache.model(hub.name.clone()).get(file) {
                Some(path) => Ok(path),
                None if hub.may_download => hub.download(file, watch),
                None => Err(Error::Absent(hub.name.clone())),
            },
        }
    }
}

/// Whether it can stand in an address and a path as it is.
pub(crate) fn is_plain(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

fn text_of(name: &str) -> Option<String> {
    variable(name)?.into_string().ok()
}

fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    Some(response.headers().get(name)?.to_str().ok()?.trim_matches('"'))
}

impl Hub {
    fn download(&self, file: &str, watch: &Watch) -> Result<PathBuf, Error> {
        let endpoint = text_of("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        let url = format!("{}/{}/resolve/main/{file}", endpoint.trim_end_matches('/'), self.name);
        let failed = |reason: String| Error::Download { url: url.clone(), reason };
        let ask = |request: RequestBuilder<WithoutBody>| match self.signed(request).call() {
            Err(ureq::Error::StatusCode(status @ (401 | 403 | 404))) => {
                Err(Error::Unknown { name: self.name.clone(), file: file.into(), status })
            }
            outcome => outcome.map_err(|reason| failed(reason.to_string())),
        };
        let agent = web_config().build().new_agent();
        // The commit and the hash stand in the first answer, which may lead on to another server.
        let about = ask(agent.head(&url).config().max_redirects(0).build())?;
        let commit = header(&about, "x-repo-commit").filter(|commit| is_plain(commit));
        let commit =
            commit.ok_or_else(|| failed("the answer names no commit; has the model moved?".into()))?;
        let sha256 = header(&about, "x-linked-etag").or(header(&about, "etag")).filter(|tag| tag.len() == 64);

        let stored = self.cache.model(self.name.clone());
        let path = stored.pointer_path(commit).join(file);
        std::fs::create_dir_all(path.parent().unwrap_or(&path))
            .map_err(|reason| Error::file(&path, reason))?;
        let body = ask(agent.get(&url))?.into_body();
        write_whole(&path, |out| copy(body, out, sha256, &format!("downloading {file} (MB)"), watch))
            .map_err(|reason| {
                reason.downcast::<Error>().unwrap_or_else(|reason| failed(reason.to_string()))
            })?;
        stored.create_ref(commit).map_err(|reason| Error::file(self.cache.path(), reason))?;
        Ok(path)
    }

    /// A token is not passed on after a redirect.
    fn signed(&self, request: RequestBuilder<WithoutBody>) -> RequestBuilder<WithoutBody> {
        match text_of("HF_TOKEN").or_else(|| self.cache.token()) {
            Some(token) => request.header("Authorization", format!("Bearer {token}")),
            None => request,
        }
    }
}

fn copy(
    body: Body,
    out: &mut impl Write,
    sha256: Option<&str>,
    stage: &str,
    watch: &Watch,
) -> io::Result<()> {
    let steps = body.content_length().unwrap_or(0).div_ceil(MEGABYTE) as usize;
    let (mut reader, mut hasher, mut piece) = (body.into_reader(), Sha256::new(), Vec::new());
    for done in 0.. {
        watch.tell(stage, done, steps).map_err(io::Error::other)?;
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
