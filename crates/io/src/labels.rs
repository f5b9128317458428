use nettention_encoding::{Column, Number, fold, is_missing};
use nettention_graph::Ids;

use crate::node_finder::whole_number;

/// The classes of nodes, which are kept for scoring and never reach training.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Labels {
    /// The column that they came from.
    pub name: String,
    /// The name of each class.
    pub names: Vec<String>,
    /// For each node, its class as a position in `names`.
    pub classes: Vec<Option<u32>>,
    /// For each node all its classes in ascending order, if any node has more than one. `classes` then holds the first.
    pub several: Option<Vec<Vec<u32>>>,
}

impl Labels {
    /// Labels called `label`.
    pub fn new(classes: Vec<Option<u32>>, names: Vec<String>) -> Self {
        Self { name: "label".into(), names, classes, several: None }
    }

    /// Any number of labels for each node, ordered and compared as by [`Self::from_column`].
    pub fn from_lists(name: impl Into<String>, lists: &[Vec<String>]) -> Self {
        let flat = Self::from_column(&Column::text(name, lists.iter().flatten()));
        let mut classes = flat.classes.iter();
        let of_node = |list: &Vec<String>| {
            let mut own: Vec<u32> = classes.by_ref().take(list.len()).flatten().copied().collect();
            own.sort_unstable();
            own.dedup();
            own
        };
        let all: Vec<Vec<u32>> = lists.iter().map(of_node).collect();
        let classes = all.iter().map(|own| own.first().copied()).collect();
        Self { classes, several: all.iter().any(|own| own.len() > 1).then_some(all), ..flat }
    }

    /// All classes of a node, in ascending order.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn of(&self, node: u32) -> &[u32] {
        self.several.as_ref().map_or(self.classes[node as usize].as_slice(), |all| &all[node as usize])
    }

    /// Later nodes have no label.
    pub(crate) fn resize(&mut self, nodes: usize) {
        self.classes.resize(nodes, None);
        self.several.iter_mut().for_each(|all| all.resize(nodes, Vec::new()));
    }

    /// One label per row, with the classes in numeric or else alphabetical order. Letter case does not count. A
    /// blank is no label, and neither is `NA` or the like among numbers or truth values.
    pub fn from_column(column: &Column) -> Self {
        let (mut keys, mut names) = (Ids::new(), Vec::new());
        let mut code = |row| {
            let cell = column.cell(row);
            let name = whole_number(cell.trim());
            let code = keys.insert(&fold(&name));
            if code as usize == names.len() {
                names.push(name.into_owned());
            }
            code as usize
        };
        let codes: Vec<usize> = (0..column.rows()).map(&mut code).collect();
        let is_coded = keys
            .iter()
            .all(|key| is_missing(key) || ["true", "false"].contains(&key) || Number::parse(key).is_some());
        let mut kept: Vec<(&str, usize)> = keys.iter().zip(0..).collect();
        kept.retain(|&(key, _)| !(key.is_empty() || is_coded && is_missing(key)));
        kept.sort_by_cached_key(|&(key, _)| (key.parse::<i64>().ok(), key));
        let mut class_of = vec![None; names.len()];
        kept.iter().zip(0..).for_each(|(&(_, code), class)| class_of[code] = Some(class));
        Self {
            name: column.name.clone(),
            names: kept.iter().map(|&(_, code)| names[code].clone()).collect(),
            classes: codes.into_iter().map(|code| class_of[code]).collect(),
            several: None,
        }
    }
}
