//! One suggestion, and why it was made.

use nettention_graph::Graph;

/// A suggested edge.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// The node that the edge would leave. Without direction: the node that was asked about, or else the earlier one.
    pub source: u32,
    /// The other node.
    pub target: u32,
    /// From 0 to 1: the estimated chance that the pair is an edge, were as many edges missing as the check held out.
    pub score: f32,
    /// A position in [`Graph::edge_types`]; 0 in a graph without types.
    pub edge_type: u16,
    /// Only if [`LinkRequest::why`](crate::LinkRequest::why) asked.
    pub reason: Option<Reason>,
}

/// A fact of the graph that bears on a [`Link`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Reason {
    /// The source has this edge already, in this many rows.
    Before { times: u16 },
    /// The target has an edge to the source.
    Back,
    /// The source has an edge of another type to the target.
    OtherType { edge_type: u16 },
    /// They have this many neighbours in common, of which `rarest` has the fewest edges.
    Common { count: u32, rarest: u32 },
    /// The target shares sources with this target of the source's.
    GoesWith { node: u32 },
    /// Another source, which shares targets with this one, has the target.
    Peers,
    /// A path of three edges joins them.
    ThreeEdges,
    /// Their attributes or vectors are alike.
    Alike,
    /// Its attributes or vectors are like those of the source's targets.
    LikeTargets,
    /// Its sources have attributes or vectors like this source's.
    LikeSources,
    /// ComplEx puts it near the top.
    Pattern,
    /// The target has this many sources in this type.
    Popular { sources: u32 },
    /// A negative edge joins them.
    Foe,
    /// They are the same node, or no edge of this type joins their kinds.
    Impossible,
    /// Nothing speaks for it.
    Unrelated,
}

impl Link {
    pub(crate) fn new(source: u32, edge_type: u16, target: u32, score: f32) -> Self {
        Self { source, target, score, edge_type, reason: None }
    }

    /// Its reason in a few words, which call nodes by `name`, and others by their kind in `graph`.
    pub fn why(&self, graph: &Graph, name: &dyn Fn(u32) -> String) -> Option<String> {
        let kind = |node| {
            graph.kind_name(node).filter(|kind| !["source", "target"].contains(kind)).unwrap_or("node")
        };
        let (source, sources) = (kind(self.source), plural(kind(self.source)));
        // With further kinds or types, a source's other edges may lead elsewhere.
        let is_simple =
            graph.kinds().is_some_and(|kinds| kinds.names().len() == 2) && graph.edge_types().len() <= 1;
        let targets =
            if is_simple && kind(self.target) != source { plural(kind(self.target)) } else { "links".into() };
        Some(match self.reason? {
            Reason::Before { times: 1 } => "already linked".into(),
            Reason::Before { times } => format!("already linked, {times} times"),
            Reason::Back => format!("it links to this {source}"),
            Reason::OtherType { edge_type } => {
                format!("already linked by {}", graph.edge_types()[usize::from(edge_type)])
            }
            Reason::Common { count: 1, rarest } => format!("1 common neighbour: {}", name(rarest)),
            Reason::Common { count, rarest } => {
                format!("{count} common neighbours, such as {}", name(rarest))
            }
            Reason::GoesWith { node } => format!("{sources} that have {} have this too", name(node)),
            Reason::Peers => format!("another {source} with some of the same {targets} has it"),
            Reason::ThreeEdges => "three edges apart".into(),
            Reason::Alike => format!("resembles this {source}"),
            Reason::LikeTargets => format!("resembles this {source}'s {targets}"),
            Reason::LikeSources => format!("{sources} like this one have it"),
            Reason::Pattern => "fits the pattern learned for this type".into(),
            Reason::Popular { sources: 1 } => format!("1 other {source} has it"),
            Reason::Popular { sources: count } => format!("{count} other {sources} have it"),
            Reason::Foe => "a negative edge joins them".into(),
            Reason::Impossible => "no such edge can join them".into(),
            Reason::Unrelated => "nothing speaks for it".into(),
        })
    }
}

impl Reason {
    /// [`Self::Common`], if the two have any neighbour in common.
    pub(crate) fn common(graph: &Graph, a: u32, b: u32) -> Option<Self> {
        let (small, large) = if graph.degree(a) <= graph.degree(b) { (a, b) } else { (b, a) };
        let common: Vec<u32> =
            graph.neighbours(small).iter().copied().filter(|&node| graph.has_edge(large, node)).collect();
        let rarest = common.iter().copied().min_by_key(|&node| graph.degree(node))?;
        Some(Self::Common { count: common.len() as u32, rarest })
    }

    /// Whether it stays true if source and target change places, in a graph without direction.
    pub(crate) fn is_mutual(self) -> bool {
        use Reason::{Alike, Before, Common, OtherType, ThreeEdges, Unrelated};
        matches!(self, Before { .. } | OtherType { .. } | Common { .. } | ThreeEdges | Alike | Unrelated)
    }
}

fn plural(noun: &str) -> String {
    match noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if ["ss", "us", "x", "ch", "sh"].iter().any(|end| noun.ends_with(end)) => format!("{noun}es"),
        None => format!("{}s", noun.trim_end_matches('s')),
    }
}
