use nettention_models::{Event, Observer};

/// Tells the observer, if there is one, and stops if it says so.
pub(crate) fn tell(observer: Option<&dyn Observer>, event: Event) -> Result<(), crate::Error> {
    nettention_events::Watch::new(observer).tell(event).map_err(|_| crate::Error::Interrupted)
}
