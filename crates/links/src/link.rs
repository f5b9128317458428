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
    /// From 0 to 1: the estimated chance that the pair is an edge, were as many edges missing as the check hid.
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
    /// The form that was learned for this type puts it near the top.
    Form,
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

    /// A few words for a person, in which `name` gives a node's name and `edge_types` a type's.
    pub fn words(self, name: &dyn Fn(u32) -> String, edge_types: &[&str]) -> String {
        match self {
            Self::Before { times: 1 } => "already linked".into(),
            Self::Before { times } => format!("already linked, {times} times"),
            Self::Back => "the target links to the source".into(),
            Self::OtherType { edge_type } => {
                format!("already linked by {}", edge_types[usize::from(edge_type)])
            }
            Self::Common { count: 1, rarest } => format!("1 common neighbour: {}", name(rarest)),
            Self::Common { count, rarest } => format!("{count} common neighbours, such as {}", name(rarest)),
            Self::GoesWith { node } => format!("others who have {} have this too", name(node)),
            Self::Peers => "a source with some of the same targets has it".into(),
            Self::ThreeEdges => "three edges apart".into(),
            Self::Alike => "resembles the source".into(),
            Self::LikeTargets => "resembles the source's targets".into(),
            Self::LikeSources => "its sources resemble this source".into(),
            Self::Form => "fits the pattern learned for this type".into(),
            Self::Popular { sources: 1 } => "1 other source has it".into(),
            Self::Popular { sources } => format!("{sources} other sources have it"),
            Self::Foe => "a negative edge joins them".into(),
            Self::Impossible => "no such edge can join them".into(),
            Self::Unrelated => "nothing speaks for it".into(),
        }
    }
}
