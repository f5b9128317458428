//! Requests to Hugging Face or a mirror: redirects, retries and the token.

use std::time::Duration;

use nettention_events::Watch;
use nettention_system::web_config;
use ureq::http::{Method, Request, Response, StatusCode};
use ureq::{Agent, Body};

use crate::Error;

const MOST_REDIRECTS: usize = 10;
/// The seconds before each retry, where the server names none.
const PAUSES: [u64; 4] = [1, 2, 4, 8];
const LONGEST_PAUSE: u64 = 60;

pub(crate) struct Client {
    pub endpoint: String,
    token: Option<String>,
    agent: Agent,
}

pub(crate) fn header<'a>(answer: &'a Response<Body>, name: &str) -> Option<&'a str> {
    Some(answer.headers().get(name)?.to_str().ok()?.trim_matches('"'))
}

/// The scheme, host and port of an address.
fn origin(url: &str) -> &str {
    let host = url.find("://").map_or(0, |at| at + 3);
    &url[..url[host..].find(['/', '?', '#']).map_or(url.len(), |length| host + length)]
}

fn resolved(url: &str, location: &str) -> String {
    let before = match location {
        _ if location.starts_with("http://") || location.starts_with("https://") => "",
        _ if location.starts_with("//") => url.split("//").next().unwrap_or_default(),
        _ if location.starts_with('/') => origin(url),
        _ => url.split('?').next().unwrap_or(url).trim_end_matches(|c| c != '/'),
    };
    format!("{before}{location}")
}

impl Client {
    pub fn new(endpoint: &str, token: Option<String>) -> Self {
        let agent = web_config().max_redirects(0).http_status_as_error(false).build().new_agent();
        Self { endpoint: endpoint.trim_end_matches('/').into(), token, agent }
    }

    /// Follows redirects to their end, or to the first answer that has the header `last_has`. Only the endpoint's own
    /// host gets the token.
    pub fn ask(
        &self,
        method: Method,
        url: &str,
        last_has: Option<&str>,
        watch: &Watch,
    ) -> Result<Response<Body>, Error> {
        let failed = |reason: String| Error::Download { url: url.into(), reason };
        let (mut next, mut pauses, mut redirects) = (url.to_owned(), PAUSES.into_iter(), 0..MOST_REDIRECTS);
        loop {
            let answer = self.ask_once(&method, &next).map_err(|reason| failed(reason.to_string()))?;
            let status = answer.status();
            let is_last = last_has.is_some_and(|name| header(&answer, name).is_some());
            if (status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error())
                && let Some(usual) = pauses.next()
            {
                let asked = header(&answer, "retry-after").and_then(|seconds| seconds.parse().ok());
                let pause = asked.unwrap_or(usual).min(LONGEST_PAUSE);
                watch.note(&format!("{} answers {status}; trying again in {pause} s", origin(&next)))?;
                std::thread::sleep(Duration::from_secs(pause));
            } else if status.is_redirection() && !is_last {
                let location = header(&answer, "location").filter(|_| redirects.next().is_some());
                next = resolved(&next, location.ok_or_else(|| failed("its redirects lead nowhere".into()))?);
            } else {
                return Ok(answer);
            }
        }
    }

    fn ask_once(&self, method: &Method, url: &str) -> Result<Response<Body>, ureq::Error> {
        let mut request = Request::builder().method(method).uri(url);
        if let Some(token) = self.token.as_ref().filter(|_| origin(url) == origin(&self.endpoint)) {
            request = request.header("Authorization", format!("Bearer {}", token.trim()));
        }
        self.agent.run(request.body(())?)
    }
}
