//! Telling a caller of long work.

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::Error;

/// How far a download or an encoding has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// What is being done.
    pub stage: &'a str,
    /// 0 when the stage begins.
    pub done: usize,
    /// The steps of the stage: megabytes or texts.
    pub steps: usize,
}

type Listener = dyn Fn(Progress) -> ControlFlow<()> + Send + Sync;

#[derive(Clone, Default)]
pub(crate) struct Watch(pub Option<Arc<Listener>>);

impl Watch {
    pub fn tell(&self, stage: &str, done: usize, steps: usize) -> Result<(), Error> {
        match &self.0 {
            Some(listener) if listener(Progress { stage, done, steps }).is_break() => Err(Error::Interrupted),
            _ => Ok(()),
        }
    }
}
