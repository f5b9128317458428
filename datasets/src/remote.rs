//! Data sets that are downloaded once, checked by hash and kept.

use std::fs;
use std::path::{Path, PathBuf};

use nettention_io::{Loaded, ReadOptions, read_bytes, write_whole};
use nettention_system::{cache_folder, variable};
use sha2::{Digest, Sha256};

use crate::Error;

pub(crate) struct Remote<'a> {
    name: &'a str,
    file: &'a str,
    url: &'a str,
    sha256: &'a str,
}

pub(crate) const WIKI: Remote = Remote {
    name: "wiki",
    file: "wiki.mat",
    url: "https://raw.githubusercontent.com/karenlatong/AGC-master/7425be3b6b9cc2b0adaf65b184f3cbb9beb1af7b/wiki.mat",
    sha256: "1b59b0b19cbf398bbc5c1c940f3c262300bcd56dae04890094666f9d220533b3",
};

#[derive(Clone, Copy, PartialEq)]
enum Route {
    /// Through the proxy that `HTTPS_PROXY`, `ALL_PROXY` and `NO_PROXY` ask for, if any.
    Environment,
    #[cfg(all(test, feature = "download"))]
    Direct,
}

impl Remote<'_> {
    pub fn load(&self, options: &ReadOptions) -> Result<Loaded, Error> {
        let folder = options.data_dir.clone().or_else(default_folder).ok_or(Error::NoFolder)?;
        let (path, bytes) = self.find_or_fetch(&folder, Route::Environment)?;
        let mut loaded = read_bytes(self.name, &bytes, options)?;
        loaded.files.push(path);
        Ok(loaded)
    }

    fn find_or_fetch(&self, folder: &Path, route: Route) -> Result<(PathBuf, Vec<u8>), Error> {
        let path = folder.join(self.file);
        if let Some(path) =
            [path.clone(), folder.join(self.name).join(self.file)].into_iter().find(|path| path.exists())
        {
            return match fs::read(&path) {
                Ok(bytes) if self.matches(&bytes) => Ok((path, bytes)),
                Ok(_) => Err(Error::Checksum { path, expected: self.sha256.into(), url: self.url.into() }),
                Err(reason) => Err(Error::Open { path, reason }),
            };
        }
        let failed = |reason: String| Error::Download { path: path.clone(), url: self.url.into(), reason };
        let bytes = download(self.url, route).map_err(failed)?;
        if !self.matches(&bytes) {
            return Err(failed("what arrived has another SHA-256".into()));
        }
        fs::create_dir_all(folder).map_err(|reason| Error::Open { path: folder.into(), reason })?;
        write_whole(&path, |file| file.write_all(&bytes))?;
        Ok((path, bytes))
    }

    fn matches(&self, bytes: &[u8]) -> bool {
        String::from_iter(Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}"))) == self.sha256
    }
}

fn default_folder() -> Option<PathBuf> {
    variable("NETTENTION_DATA").map(PathBuf::from).or_else(|| Some(cache_folder()?.join("nettention")))
}

#[cfg(feature = "download")]
fn download(url: &str, route: Route) -> Result<Vec<u8>, String> {
    const MOST_BYTES: u64 = 64 << 20;
    let config = nettention_system::web_config();
    let config = if route == Route::Environment { config } else { config.proxy(None) };
    let response = config.build().new_agent().get(url).call();
    let bytes =
        response.and_then(|answer| answer.into_body().into_with_config().limit(MOST_BYTES).read_to_vec());
    bytes.map_err(|error| error.to_string())
}

#[cfg(not(feature = "download"))]
fn download(_: &str, _: Route) -> Result<Vec<u8>, String> {
    Err("this build lacks the feature `download`".into())
}

#[cfg(all(test, feature = "download"))]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use super::*;

    const BODY: &str = "abc";
    const SHA256: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

    /// The address of a server on loopback that answers once.
    fn serve(status: u16, length: usize, body: &'static str) -> String {
        let server = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/toy.mat", server.local_addr().unwrap());
        std::thread::spawn(move || {
            let (client, _) = server.accept().unwrap();
            BufReader::new(&client).lines().find(|line| line.as_ref().unwrap().is_empty());
            write!(&client, "HTTP/1.1 {status} Answer\r\nContent-Length: {length}\r\n\r\n{body}").unwrap();
        });
        url
    }

    fn fetch(url: &str, folder: &Path) -> Result<Vec<u8>, Error> {
        Ok(Remote { name: "toy", file: "toy.mat", url, sha256: SHA256 }
            .find_or_fetch(folder, Route::Direct)?
            .1)
    }

    #[test]
    fn a_download_is_kept_and_checked_at_every_use() {
        let home = tempfile::tempdir().unwrap();
        let folder = home.path().join("cache");
        assert_eq!(fetch(&serve(200, 3, BODY), &folder).unwrap(), BODY.as_bytes());
        assert_eq!(fetch(&serve(500, 0, ""), &folder).unwrap(), BODY.as_bytes());
        fs::write(folder.join("toy.mat"), "abd").unwrap();
        assert!(matches!(fetch(&serve(200, 3, BODY), &folder), Err(Error::Checksum { .. })));
    }

    #[test]
    fn a_failed_download_says_what_to_put_where_and_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        for url in [serve(404, 0, ""), serve(200, 3, "abd"), serve(200, 3, "a")] {
            let message = fetch(&url, folder.path()).unwrap_err().to_string();
            assert!(
                message.contains(&url) && message.contains(&*folder.path().to_string_lossy()),
                "{message}"
            );
            assert_eq!(folder.path().read_dir().unwrap().count(), 0);
        }
    }

    #[test]
    fn a_subfolder_of_the_sets_name_is_searched() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("toy")).unwrap();
        fs::write(folder.path().join("toy/toy.mat"), BODY).unwrap();
        assert_eq!(fetch(&serve(500, 0, ""), folder.path()).unwrap(), BODY.as_bytes());
    }
}
