//! Kinds of node. While a graph is assembled its ids are `KIND:ID`, and they stay so only if two kinds share an id.

use nettention_encoding::notes::{Choice, Note};
use nettention_graph::{GraphBuilder, Ids, MOST_NODE_KINDS, NodeKinds};

use crate::error::{counted, listed, refusal, shown};
use crate::roles::EndKinds;
use crate::{Error, ReadOptions, Result};

const ONE_MODE: [Choice; 1] = [Choice::Switch("two_mode", false)];

#[derive(Default)]
pub(crate) struct Kinds {
    /// None while all nodes are of one kind.
    pub names: Ids,
    /// KONECT's ids always tell their side.
    pub keeps_prefixes: bool,
    /// The kinds of the sources and of the targets of each input, where it has such.
    pub of_ends: Vec<Option<[String; 2]>>,
    /// What the nodes are called while there are no kinds.
    noun: Option<String>,
}

impl Kinds {
    /// What goes before the ids of the kind `name`, which is added if it is new.
    pub fn prefix(&mut self, name: &str) -> Result<String> {
        if self.names.insert(name) as usize >= MOST_NODE_KINDS {
            let past = Error::from(nettention_graph::Error::NodeKinds { most: MOST_NODE_KINDS });
            return Err(past.advise(ONE_MODE, "makes all nodes one kind"));
        }
        Ok(format!("{name}:"))
    }

    /// Begins an input. Returns what goes before the ids of its sources and targets, if that is the same in all rows.
    pub fn enter(&mut self, kinds: &EndKinds, builder: &mut GraphBuilder) -> Result<Option<[String; 2]>> {
        let unclear = || {
            refusal!("some files have kinds of node, and the header of another does not tell its kind")
                .advise(ONE_MODE, "makes all nodes one kind")
        };
        self.of_ends.push(if let EndKinds::Two(names) = kinds { Some(names.clone()) } else { None });
        if let (EndKinds::One(noun), true) = (kinds, self.names.is_empty()) {
            self.noun = Some(if self.noun.as_ref().is_none_or(|earlier| earlier == noun) {
                noun.clone()
            } else {
                String::new()
            });
            return Ok(None);
        }
        if let Some(noun) = self.noun.take().filter(|_| !builder.ids().is_empty()) {
            let prefix = if noun.is_empty() { Err(unclear()) } else { self.prefix(&noun) }?;
            builder.rename(Ids::from_distinct(builder.ids().iter().map(|id| format!("{prefix}{id}")))?)?;
        }
        match kinds {
            EndKinds::One(noun) if noun.is_empty() => Err(unclear()),
            EndKinds::One(noun) => Ok(Some([self.prefix(noun)?, self.prefix(noun)?])),
            EndKinds::Two([source, target]) => Ok(Some([self.prefix(source)?, self.prefix(target)?])),
            EndKinds::Columns(_) => Ok(None),
        }
    }

    /// The kind of `KIND:ID`, and its id as given.
    pub fn split<'a>(&self, id: &'a str) -> Option<(u32, &'a str)> {
        id.rmatch_indices(':').find_map(|(at, _)| Some((self.names.index(&id[..at])?, &id[at + 1..])))
    }

    /// The kind of a node, if there are kinds.
    pub fn of(&self, id: &str) -> Option<u32> {
        if self.names.is_empty() { None } else { Some(self.split(id)?.0) }
    }

    /// Gives the nodes their final ids.
    pub fn settle(
        &self,
        builder: &mut GraphBuilder,
        options: &ReadOptions,
        notes: &mut Vec<Note>,
    ) -> Result<Option<NodeKinds>> {
        if self.names.is_empty() {
            return Ok(None);
        }
        let split = |id| {
            self.split(id).ok_or_else(|| {
                refusal!("the node {} is of none of the kinds {}", shown(id), listed(self.names.iter()))
            })
        };
        let nodes: Vec<(u32, &str)> = builder.ids().iter().map(split).collect::<Result<_>>()?;
        let of_node = Vec::from_iter(nodes.iter().map(|node| node.0 as u8));
        let (mut given, mut uses) = (Ids::new(), vec![0_usize; nodes.len()]);
        nodes.iter().for_each(|node| uses[given.insert(node.1) as usize] += 1);
        let (shared, was_prefixed) =
            (nodes.len() - given.len(), options.saved_decisions().map(|saved| saved.is_prefixed));
        let is_prefixed = self.keeps_prefixes || shared > 0 || was_prefixed == Some(true);
        if !is_prefixed {
            builder.rename(given)?;
        } else if was_prefixed == Some(false) && !self.keeps_prefixes {
            // The model knows its nodes by their plain ids.
            let is_shared = |id| given.index(id).is_some_and(|at| uses[at as usize] > 1);
            let ids = builder
                .ids()
                .iter()
                .zip(&nodes)
                .map(|(full, node)| if is_shared(node.1) { full } else { node.1 });
            builder.rename(Ids::from_distinct(ids)?)?;
            let ids = counted(shared, "id");
            notes.push(Note::warning(format_args!(
                "unlike in training, kinds of node share {ids}; those become KIND:ID and count as new"
            )));
        } else if !self.keeps_prefixes && shared > 0 {
            notes.push(Note::statement(format_args!(
                "kinds of node share ids, so each is written like {}",
                shown(builder.ids().name(0))
            )));
        }
        let names = self.names.iter().map(String::from).collect();
        Ok((self.names.len() > 1 || is_prefixed)
            .then(|| NodeKinds::new(names, of_node, is_prefixed))
            .transpose()?)
    }
}
