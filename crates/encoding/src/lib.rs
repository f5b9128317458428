//! Turns table columns into sparse node attributes.
