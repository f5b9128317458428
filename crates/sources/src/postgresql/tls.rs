//! `sslmode`, with the meanings that PostgreSQL's own clients give it.

use std::sync::Arc;

use postgres::config::SslMode;
use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::{Error, Result};

/// Whether to encrypt, and what does it. `root` is a file of trusted certificates; the default is the system's.
pub(super) fn connector(mode: Option<&str>, root: Option<&str>) -> Result<(SslMode, MakeRustlsConnect)> {
    let mode = mode.unwrap_or(if root == Some("system") { "verify-full" } else { "prefer" });
    let (encryption, checks_issuer) = match mode {
        "disable" => (SslMode::Disable, false),
        "allow" | "prefer" => (SslMode::Prefer, false),
        "require" => (SslMode::Require, root.is_some()),
        "verify-ca" | "verify-full" => (SslMode::Require, true),
        _ => {
            return Err(Error::new(
                "sslmode is one of disable, allow, prefer, require, verify-ca and verify-full",
            ));
        }
    };
    // It lacks post-quantum key exchange, as most servers do.
    #[allow(deprecated)]
    let ciphers = Arc::new(rustls::crypto::ring::default_provider());
    let issuer = checks_issuer.then(|| issuer_check(root, &ciphers)).transpose()?;
    let verifier = Verifier { issuer, checks_name: mode == "verify-full", ciphers: ciphers.clone() };
    let config = ClientConfig::builder_with_provider(ciphers)
        .with_safe_default_protocol_versions()
        .map_err(Error::new)?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier))
        .with_no_client_auth();
    Ok((encryption, MakeRustlsConnect::new(config)))
}

fn issuer_check(root: Option<&str>, ciphers: &Arc<CryptoProvider>) -> Result<Arc<dyn ServerCertVerifier>> {
    let Some(file) = root.filter(|root| *root != "system") else {
        return Ok(Arc::new(rustls_platform_verifier::Verifier::new(ciphers.clone()).map_err(Error::new)?));
    };
    let unusable = |reason: &dyn std::fmt::Display| Error::new(format_args!("sslrootcert {file}: {reason}"));
    let mut roots = RootCertStore::empty();
    for certificate in CertificateDer::pem_file_iter(file).map_err(|reason| unusable(&reason))? {
        roots.add(certificate.map_err(|reason| unusable(&reason))?).map_err(|reason| unusable(&reason))?;
    }
    let check = WebPkiServerVerifier::builder_with_provider(roots.into(), ciphers.clone()).build();
    Ok(check.map_err(|reason| unusable(&reason))?)
}

#[derive(Debug)]
struct Verifier {
    issuer: Option<Arc<dyn ServerCertVerifier>>,
    checks_name: bool,
    ciphers: Arc<CryptoProvider>,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        chain: &[CertificateDer],
        name: &ServerName,
        stapled: &[u8],
        now: UnixTime,
    ) -> std::result::Result<ServerCertVerified, rustls::Error> {
        let Some(issuer) = &self.issuer else { return Ok(ServerCertVerified::assertion()) };
        match issuer.verify_server_cert(certificate, chain, name, stapled, now) {
            // The name is checked after the chain.
            Err(rustls::Error::InvalidCertificate(
                CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. },
            )) if !self.checks_name => Ok(ServerCertVerified::assertion()),
            verdict => verdict,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> std::result::Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(
            message,
            certificate,
            signature,
            &self.ciphers.signature_verification_algorithms,
        )
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> std::result::Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(
            message,
            certificate,
            signature,
            &self.ciphers.signature_verification_algorithms,
        )
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.ciphers.signature_verification_algorithms.supported_schemes()
    }
}
