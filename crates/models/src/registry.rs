use nettention_baselines::{
    Aane, Dane, DeepWalk, G2g, Gae, Node2vec, RawAttributes, Sage, Sdne, Starred, Tadw, Vgae,
};
use nettention_method::Configure;

use crate::avgae::Avgae;
use crate::nettention::{Assembly, Nettention};
use crate::smoothed::{Smoothed, SmoothedMaps};
use crate::{Error, Method, Model, Run, Settings, Stored};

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

const METHODS: &[MethodInfo] = &[
    entry::<Nettention>("nettention", "ours, built on NETTENTION; preset=paper gives the paper's network"),
    entry::<Smoothed>("smoothed", "TF-IDF, SVD and personalised PageRank; no training"),
    entry::<Avgae>("avgae", "a variational graph autoencoder with multi-head attention"),
    entry::<DeepWalk>("deepwalk", "skip-gram on random walks; edges only"),
    entry::<Node2vec>("node2vec", "skip-gram on biased walks; edges only"),
    entry::<Sdne>("sdne", "an autoencoder of the adjacency rows; edges only"),
    entry::<Tadw>("tadw", "DeepWalk's matrix, factorised through the attributes"),
    entry::<Aane>("aane", "attribute similarity, factorised and smoothed along edges"),
    entry::<Gae>("gae", "a graph autoencoder"),
    entry::<Vgae>("vgae", "a variational graph autoencoder"),
    entry::<Sage>("sage", "unsupervised GraphSAGE with mean aggregators"),
    entry::<Dane>("dane", "two coupled autoencoders, of proximity and of attributes"),
    entry::<G2g>("g2g", "Graph2Gauss: the means of Gaussians that rank nodes by distance"),
    entry::<RawAttributes>("attributes", "the attribute matrix as it is, whatever dim is"),
    entry::<Starred<DeepWalk>>("deepwalk*", "deepwalk with the attributes appended"),
    entry::<Starred<Node2vec>>("node2vec*", "node2vec with the attributes appended"),
    entry::<Starred<Sdne>>("sdne*", "sdne with the attributes appended"),
];

/// Every method, the default first.
pub fn methods() -> &'static [MethodInfo] {
    METHODS
}

/// The method called `name`, with `settings` laid over its defaults and checked.
///
/// ```
/// let settings = nettention_models::Settings::from_iter([("q".into(), 2.into())]);
/// assert_eq!(nettention_models::method("node2vec", &settings)?.settings()["window"], 10);
/// # Ok::<(), nettention_models::Error>(())
/// ```
///
/// # Errors
/// [`Error::UnknownMethod`], [`Error::UnknownSetting`], or [`Error::Setting`] for a value that it does not take.
pub fn method(name: &str, settings: &Settings) -> Result<Box<dyn Method>, Error> {
    let Some(info) = METHODS.iter().find(|info| info.name == name) else {
        let known: Vec<&str> = METHODS.iter().map(|info| info.name).collect();
        return Err(Error::UnknownMethod { name: name.into(), known: known.join(", ") });
    };
    (info.configure)(name, settings)
}

impl Model {
    /// Rebuilds a model, checking every shape.
    ///
    /// # Errors
    /// [`Error::Damaged`], which names the part that is missing or unfit.
    pub fn from_stored(mut stored: Stored) -> Result<Self, Error> {
        let model = match stored.take_value::<String>("kind")?.as_str() {
            Assembly::KIND => Self::new(Assembly::restore(&mut stored)?),
            SmoothedMaps::KIND => Self::new(SmoothedMaps::restore(&mut stored)?),
            kind => return Err(Error::Damaged(format!("the kind of model {kind:?} is unknown"))),
        };
        Run::new(model.dim(), 0).check().map_err(|reason| Error::Damaged(reason.to_string()))?;
        Ok(model)
    }
}
