use crate::Error;

/// The most kinds of node that a graph may have.
pub const MOST_NODE_KINDS: usize = 64;

/// Which kind each node is of, such as `user` or `film`. Each kind has its own space of ids.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeKinds {
    names: Vec<String>,
    of_node: Vec<u8>,
    prefixed: bool,
}

impl NodeKinds {
    /// `of_node` holds a position in `names` for each node. If `prefixed`, the graph's ids are `KIND:ID`, as they
    /// must be where two kinds share an id.
    ///
    /// # Errors
    /// If there are too many kinds, or a position lies outside `names`.
    pub fn new(names: Vec<String>, of_node: Vec<u8>, prefixed: bool) -> Result<Self, Error> {
        if names.len() > MOST_NODE_KINDS {
            return Err(Error::NodeKinds { most: MOST_NODE_KINDS });
        }
        match of_node.iter().find(|&&kind| usize::from(kind) >= names.len()) {
            Some(&kind) => Err(Error::KindIndex { index: kind.into(), kinds: names.len() }),
            None => Ok(Self { names, of_node, prefixed }),
        }
    }

    /// The name of each kind.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// For each node, its kind as a position in [`Self::names`].
    pub fn of_nodes(&self) -> &[u8] {
        &self.of_node
    }

    /// Whether the graph's ids are `KIND:ID`.
    pub fn is_prefixed(&self) -> bool {
        self.prefixed
    }

    pub(crate) fn select(&self, nodes: &[u32]) -> Self {
        let of_node = nodes.iter().map(|&node| self.of_node[node as usize]).collect();
        Self { names: self.names.clone(), of_node, prefixed: self.prefixed }
    }
}
