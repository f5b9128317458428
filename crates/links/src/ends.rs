//! Ids in a column of sources or of targets. Where two kinds share an id, a column of one kind needs no `KIND:`.

use std::collections::BTreeSet;

use nettention_graph::Graph;

use crate::{Error, Link};

/// Finds the ends of an edge by id.
pub struct EndFinder<'a> {
    graph: &'a Graph,
    /// The type, the source's kind and the target's of every row, if ids need a kind.
    joined: BTreeSet<(u16, u8, u8)>,
}

impl<'a> EndFinder<'a> {
    /// For the nodes of `graph`.
    pub fn new(graph: &'a Graph) -> Self {
        let mut joined = BTreeSet::new();
        if let Some(kinds) = graph.kinds().filter(|kinds| kinds.is_prefixed()).map(|kinds| kinds.of_nodes()) {
            for edge in graph.rows() {
                joined.insert((edge.edge_type, kinds[edge.source as usize], kinds[edge.target as usize]));
            }
        }
        Self { graph, joined }
    }

    /// The nodes of ids that stand as sources.
    ///
    /// # Errors
    /// If an id is unknown, or several kinds of source have it.
    pub fn sources(&self, ids: &[impl AsRef<str>]) -> Result<Vec<u32>, Error> {
        let find = |id: &str| self.source(id, None)?.map_or_else(|| Ok(self.graph.ids().find(id)?), Ok);
        ids.iter().map(|id| find(id.as_ref())).collect()
    }

    pub(crate) fn source(&self, id: &str, edge_type: Option<u16>) -> Result<Option<u32>, Error> {
        self.find(id, self.of_type(edge_type).map(|(source, _)| source))
    }

    /// Without a `source`, any kind that edges reach.
    pub(crate) fn target(
        &self,
        id: &str,
        source: Option<u32>,
        edge_type: Option<u16>,
    ) -> Result<Option<u32>, Error> {
        let own = self.graph.kinds().zip(source).map(|(kinds, source)| kinds.of_nodes()[source as usize]);
        let backwards = self.of_type(edge_type).filter(|_| own.is_some() && !self.graph.is_directed());
        let ways = self.of_type(edge_type).chain(backwards.map(|(source, target)| (target, source)));
        let reached = ways.filter(|&(from, _)| own.is_none_or(|own| own == from)).map(|(_, to)| to);
        // A source of a kind that no edge leaves still has its pair scored, as impossible.
        let any = self.of_type(None).map(|(_, target)| target);
        Ok(self.find(id, reached)?.or_else(|| self.find(id, any).ok()?))
    }

    fn of_type(&self, wanted: Option<u16>) -> impl Iterator<Item = (u8, u8)> {
        let joined = self.joined.iter().filter(move |joined| wanted.is_none_or(|wanted| wanted == joined.0));
        joined.map(|&(_, source, target)| (source, target))
    }

    fn find(&self, id: &str, kinds: impl Iterator<Item = u8>) -> Result<Option<u32>, Error> {
        let names = self.graph.kinds().map_or(&[][..], |kinds| kinds.names());
        let kinds =
            Vec::from_iter(BTreeSet::from_iter(kinds).into_iter().map(|kind| &names[usize::from(kind)]));
        Ok(self.graph.ids().find_in(&kinds, id)?)
    }
}

/// Spells the ends of some links as the input did.
#[derive(Clone, Copy, Debug)]
pub struct LinkIds<'a> {
    graph: &'a Graph,
    one_kind: [bool; 2],
}

impl<'a> LinkIds<'a> {
    /// For `links` of `graph`, or of any graph with the same nodes.
    pub fn new(graph: &'a Graph, links: &[Link]) -> Self {
        let one_kind = |end: fn(&Link) -> u32| {
            links.iter().all(|link| graph.kind(end(link)) == graph.kind(end(&links[0])))
        };
        Self { graph, one_kind: [one_kind(|link| link.source), one_kind(|link| link.target)] }
    }

    /// Whether the sources are all of one kind, and whether the targets are.
    pub fn are_of_one_kind(&self) -> [bool; 2] {
        self.one_kind
    }

    /// What to call the two ends of these `links`: by their kinds if each has one of its own.
    pub fn headers(&self, links: &[Link]) -> [&'a str; 2] {
        let kinds =
            links.first().map(|link| [link.source, link.target].map(|node| self.graph.kind_name(node)));
        match kinds {
            Some([Some(source), Some(target)]) if self.one_kind == [true; 2] && source != target => {
                [source, target]
            }
            _ => ["source", "target"],
        }
    }

    /// The ids of a link's source and target.
    pub fn of(&self, link: &Link) -> [&'a str; 2] {
        let id =
            |node, one_kind| if one_kind { self.graph.given_id(node) } else { self.graph.ids().name(node) };
        [id(link.source, self.one_kind[0]), id(link.target, self.one_kind[1])]
    }
}
