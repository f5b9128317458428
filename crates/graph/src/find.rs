//! Finding a node by an id as a person types it.

use rayon::prelude::*;

use crate::{Error, Ids, MOST_NODE_KINDS};

const SUGGESTIONS: usize = 5;
/// Edit distance is quadratic, so ids are compared by this many characters.
const COMPARED: usize = 100;

impl Ids {
    /// The node called `id`, which needs its `KIND:` only where another kind has it too.
    ///
    /// ```
    /// let ids = nettention_graph::Ids::from_distinct(["user:1", "film:1", "film:2"])?;
    /// assert_eq!(ids.find("2")?, 2);
    /// assert!(ids.find("1").unwrap_err().to_string().ends_with("write user:1 or film:1"));
    /// # Ok::<(), nettention_graph::Error>(())
    /// ```
    ///
    /// # Errors
    /// If several kinds have it, or no node does. That error lists the ids that are spelled much like it.
    pub fn find(&self, id: &str) -> Result<u32, Error> {
        let found = self.index(id).map_or_else(|| self.find_in(&self.prefixes(), id), |node| Ok(Some(node)));
        found?.ok_or_else(|| Error::UnknownId { id: id.into(), close: self.close_to(id) })
    }

    /// The node called `id`, or `KIND:id` for one of `kinds`. A whole number may have gained or lost a `.0`, as it
    /// does in pandas where its column has a blank.
    ///
    /// # Errors
    /// If several of these kinds have it.
    pub fn find_in(&self, kinds: &[impl AsRef<str>], id: &str) -> Result<Option<u32>, Error> {
        let is_whole = |id: &str| id.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
        let respelled = || match id.strip_suffix(".0") {
            Some(whole) => is_whole(whole).then(|| whole.to_owned()),
            None => is_whole(id).then(|| format!("{id}.0")),
        };
        let index = |prefix: &str| {
            self.index(&format!("{prefix}{id}")).or_else(|| self.index(&format!("{prefix}{}", respelled()?)))
        };
        let nodes = Vec::from_iter(kinds.iter().filter_map(|kind| index(&format!("{}:", kind.as_ref()))));
        match index("") {
            None if nodes.len() > 1 => {
                let meanings = nodes.iter().map(|&node| self.name(node).into()).collect();
                Err(Error::AmbiguousId { id: id.into(), meanings })
            }
            found => Ok(found.or(nodes.first().copied())),
        }
    }

    /// The kinds, if all ids are `KIND:ID` and there are several.
    pub fn prefixes(&self) -> Vec<String> {
        let mut kinds = Ids::new();
        let is_kind = |id: &str| {
            id.split_once(':').is_some_and(|(kind, _)| (kinds.insert(kind) as usize) < MOST_NODE_KINDS)
        };
        let are_kinds = self.iter().all(is_kind) && kinds.len() > 1;
        kinds.iter().filter(|_| are_kinds).map(String::from).collect()
    }

    fn close_to(&self, id: &str) -> Vec<String> {
        let folded = |text: &str| text.trim().chars().take(COMPARED).collect::<String>().to_lowercase();
        let typed = folded(id);
        let typed_length = typed.chars().count();
        let allowed = typed_length.div_ceil(4);
        let distance = |node: u32| {
            let known = folded(self.name(node));
            let surplus = known.chars().count().abs_diff(typed_length);
            let edits = (surplus <= allowed).then(|| strsim::osa_distance(&typed, &known));
            let contains = || (typed_length >= 3 && known.contains(&typed)).then_some(allowed + surplus);
            Some((edits.filter(|&edits| edits <= allowed).or_else(contains)?, node))
        };
        let mut close: Vec<(usize, u32)> =
            (0..self.len() as u32).into_par_iter().filter_map(distance).collect();
        close.sort_unstable();
        let only_case_differs = close.first().is_some_and(|best| best.0 == 0);
        close.retain(|other| other.0 == 0 || !only_case_differs);
        close.into_iter().take(SUGGESTIONS).map(|(_, node)| self.name(node).into()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_number_is_found_with_or_without_its_point() {
        let ids = Ids::from_distinct(["shop:15000.0", "item:7", "item:v1.0"]).unwrap();
        assert_eq!(["15000", "7.0", "v1"].map(|id| ids.find(id).ok()), [Some(0), Some(1), None]);
    }

    #[test]
    fn a_mistyped_id_gets_suggestions() {
        let ids = Ids::from_distinct(["Alice Moreau", "Alina", "Bob", "Rob", "31336", "Zoë"]).unwrap();
        let close = |id: &str| match ids.find(id) {
            Err(Error::UnknownId { close, .. }) => close,
            other => panic!("{other:?}"),
        };
        assert_eq!(ids.find("Rob").unwrap(), 3);
        assert_eq!(close(" bob"), ["Bob"]);
        assert_eq!(close("Alcie Moreau"), ["Alice Moreau"]);
        assert_eq!(close("moreau"), ["Alice Moreau"]);
        assert_eq!(close("3136"), ["31336"]);
        assert_eq!(close("zoe"), ["Zoë"]);
        assert!(
            close("xylophone").is_empty() && close("").is_empty() && close(&"a".repeat(100_000)).is_empty()
        );
        let message = ids.find("Tob").unwrap_err().to_string();
        assert_eq!(message, r#"no node has the id "Tob"; did you mean "Bob" or "Rob"?"#);
    }
}
