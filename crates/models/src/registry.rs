use crate::settings::Configure;
use crate::{Error, Method, Settings};

/// One line of the registry.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MethodInfo {
    /// The name that `--method` takes.
    pub name: &'static str,
    /// What it is, in a few words.
    pub summary: &'static str,
    configure: Constructor,
}

type Constructor = fn(&str, &Settings) -> Result<Box<dyn Method>, Error>;

const fn entry<M: Method + Configure + 'static>(name: &'static str, summary: &'static str) -> MethodInfo {
    MethodInfo { name, summary, configure: |name, given| Ok(Box::new(M::from_settings(name, given)?)) }
}

const METHODS: &[MethodInfo] = &[];

/// Every method, the default first.
pub fn methods() -> &'static [MethodInfo] {
    METHODS
}

/// The method called `name`, with `settings` laid over its defaults and checked.
pub fn method(name: &str, settings: &Settings) -> Result<Box<dyn Method>, Error> {
    let Some(info) = METHODS.iter().find(|info| info.name == name) else {
        let known: Vec<&str> = METHODS.iter().map(|info| info.name).collect();
        return Err(Error::UnknownMethod { name: name.into(), known: known.join(", ") });
    };
    (info.configure)(name, settings)
}
