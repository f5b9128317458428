//! A `postgres://` address, taken apart so that its password goes to the server and nowhere else.

use std::fmt::{self, Display};

use percent_encoding::percent_decode_str;

/// Those that the client library reads.
const PASSED: [&str; 9] = [
    "host",
    "hostaddr",
    "user",
    "dbname",
    "options",
    "application_name",
    "connect_timeout",
    "channel_binding",
    "target_session_attrs",
];
/// Those that are read here.
const OWN: [&str; 4] = ["port", "sslmode", "sslrootcert", "schema"];

/// Its `Display` has no password, and it has no `Debug`.
pub(crate) struct Address {
    /// `user@host:port/name`
    place: String,
    parameters: Vec<(&'static str, String)>,
    pub password: Option<Vec<u8>>,
    /// An unknown parameter is never named, since it may be the end of a password that holds `&`.
    pub has_unknown_parameter: bool,
}

impl Address {
    /// `rest` is what follows `://`.
    pub fn parse(rest: &str) -> Self {
        // People paste passwords with `@`, `/` or `?` unescaped, so the last `@` before the parameters ends one.
        let starts_parameters = |at: &usize| {
            let name = rest[at + 1..].split_once('=').map_or("", |pair| pair.0);
            name == "password" || known(name).is_some() || !rest[*at..].contains('@')
        };
        let query =
            rest.match_indices('?').map(|found| found.0).find(starts_parameters).unwrap_or(rest.len());
        let (place, mut password) = match rest[..query].rsplit_once('@') {
            Some((login, server)) => match login.split_once(':') {
                Some((user, password)) => (format!("{}@{server}", user.replace('@', "%40")), Some(password)),
                None => (format!("{}@{server}", login.replace('@', "%40")), None),
            },
            None => (rest[..query].to_owned(), None),
        };
        let (mut parameters, mut has_unknown_parameter) = (Vec::new(), false);
        for pair in rest[query..].trim_start_matches('?').split('&').filter(|pair| !pair.is_empty()) {
            match pair.split_once('=') {
                Some(("password", value)) => password = Some(value),
                Some((name, value)) if let Some(name) = known(name) => parameters.push((name, value.into())),
                _ => has_unknown_parameter = true,
            }
        }
        let password = password.map(|password| percent_decode_str(password).collect());
        Self { place, parameters, password, has_unknown_parameter }
    }

    pub fn parameter(&self, name: &str) -> Option<String> {
        let (_, value) = self.parameters.iter().rfind(|pair| pair.0 == name)?;
        Some(percent_decode_str(value).decode_utf8_lossy().into())
    }

    pub fn known_parameters() -> String {
        [&["password"][..], &OWN, &PASSED].concat().join(", ")
    }

    /// The address as the client library takes it. The library gives a host without a port 5432, and takes a
    /// parameter for a second port, so the `usual_port` has to stand beside the host.
    pub fn for_client(&self, usual_port: Option<String>) -> String {
        let (server, name) = self.place.split_at(self.place.find('/').unwrap_or(self.place.len()));
        let host = server.rsplit('@').next().unwrap_or("");
        let has_port = host.rsplit(']').next().is_some_and(|end| end.contains(':'));
        let mut parameters =
            Vec::from_iter(self.parameters.iter().filter(|pair| PASSED.contains(&pair.0)).cloned());
        let mut place = self.place.clone();
        match self.parameter("port").or(usual_port).filter(|_| !has_port) {
            Some(port) if host.is_empty() => parameters.push(("port", port)),
            Some(port) => place = format!("{server}:{port}{name}"),
            None => {}
        }
        spelled(&place, &parameters)
    }
}

fn spelled(place: &str, parameters: &[(&str, String)]) -> String {
    let query = Vec::from_iter(parameters.iter().map(|(name, value)| format!("{name}={value}"))).join("&");
    format!("postgres://{place}{}{query}", if query.is_empty() { "" } else { "?" })
}

fn known(name: &str) -> Option<&'static str> {
    PASSED.into_iter().chain(OWN).find(|known| *known == name)
}

impl Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&spelled(&self.place, &self.parameters))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_is_found_and_never_shown() {
        for (rest, shown, password) in [
            ("ann:secret@db:5433/shop", "ann@db:5433/shop", Some("secret")),
            ("ann:s%40cret@db/shop?sslmode=require", "ann@db/shop?sslmode=require", Some("s@cret")),
            ("ann:a@b/c?d:e@db/shop", "ann@db/shop", Some("a@b/c?d:e")),
            ("db/shop?password=a@b&user=ann", "db/shop?user=ann", Some("a@b")),
            ("db/shop?password=first&second", "db/shop", Some("first")),
            ("ann@db/shop", "ann@db/shop", None),
        ] {
            let address = Address::parse(rest);
            assert_eq!(address.to_string(), format!("postgres://{shown}"));
            assert_eq!(address.password.as_deref(), password.map(str::as_bytes), "{rest}");
        }
    }
}
