//! What the user's environment says about folders and the network.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// An environment variable, unless it is empty.
pub fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

/// `path` with the home folder in place of a leading `~`, which no shell has seen if it comes from a file or a program.
pub fn with_home(path: &Path) -> PathBuf {
    path.strip_prefix("~")
        .ok()
        .and_then(|rest| Some(env::home_dir()?.join(rest)))
        .unwrap_or_else(|| path.into())
}

/// A [`variable`] that names a file or folder, [`with_home`].
pub fn path_variable(name: &str) -> Option<PathBuf> {
    Some(with_home(variable(name)?.as_ref()))
}

/// `XDG_CACHE_HOME`, or else `.cache` in the home folder.
pub fn cache_folder() -> Option<PathBuf> {
    path_variable("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")))
}

/// The settings of a download: the system's certificates, the environment's proxy, and an end to waiting.
#[cfg(feature = "web")]
pub fn web_config() -> ureq::config::ConfigBuilder<ureq::typestate::AgentScope> {
    use std::time::Duration;

    use ureq::tls::{RootCerts, TlsConfig};

    // It lacks post-quantum key exchange, which public files do not need.
    #[allow(deprecated)]
    let ciphers = rustls::crypto::ring::default_provider().into();
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(ciphers);
    ureq::config::Config::builder()
        .tls_config(tls.build())
        .timeout_connect(Some(Duration::from_secs(20)))
        .timeout_recv_response(Some(Duration::from_secs(120)))
        .timeout_recv_body(Some(Duration::from_secs(3600)))
}
