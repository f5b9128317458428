//! Which text encoder a network is read with.

use std::path::Path;
use std::sync::Arc;

use nettention_events::Observer;

use crate::{ReadOptions, TextModel};

/// `options` with the text model `name`; or without one, with the model that its saved encoding names, if that is on
/// this machine. The `observer` hears of downloads and encoding.
pub fn with_text_model(
    mut options: ReadOptions,
    name: Option<&Path>,
    observer: Option<Arc<dyn Observer + Send + Sync>>,
) -> ReadOptions {
    let saved = options.saved_encoding.as_ref().and_then(|encoding| encoding.text_model());
    let Some(mut model) = name.map(TextModel::new).or_else(|| Some(TextModel::new(&saved?.name).offline()))
    else {
        return options;
    };
    if let Some(observer) = observer {
        model = model.watched(observer);
    }
    options.text_model = Some(Arc::new(model));
    options
}
