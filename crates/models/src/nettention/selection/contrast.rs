//! The weights of the role and neighbour parts. Held-out edges would always choose zero, so they follow how unlike
//! linked nodes are.

use super::search::Weights;
use crate::nettention::constants::surroundings::*;
use crate::nettention::settings::Nettention;

/// The weights of the two parts that do not assume linked nodes to be alike.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contrast {
    pub role: f32,
    pub neighbour: f32,
}

/// What is known of linked nodes' attributes.
#[derive(Clone, Copy, Debug)]
pub(super) enum Likeness {
    /// There are no edges, or too few to tell.
    Unknown,
    NoAttributes,
    /// Neither the attributes nor the other edges predict an edge.
    RandomEdges,
    /// The affinity of their own codes, as they are and under the metric.
    Measured {
        plain: f32,
        linear: f32,
    },
}

impl Contrast {
    /// `weights` are those of the other parts.
    pub(super) fn choose(settings: &Nettention, likeness: Likeness, weights: Weights) -> Self {
        let (role, neighbour) = match likeness {
            Likeness::Unknown => (0.0, 0.0),
            Likeness::NoAttributes => (WITHOUT_ATTRIBUTES, 0.0),
            Likeness::RandomEdges => (AMONG_RANDOM_EDGES, AMONG_RANDOM_EDGES),
            Likeness::Measured { plain, linear } => {
                // A linear map also tells edges between opposites, and those need both parts.
                let linear = if plain > 0.0 { linear } else { 0.0 };
                let share = share(&BY_AFFINITY, plain).min(share(&BY_LINEAR_AFFINITY, linear));
                (share, share)
            }
        };
        let Weights { walk, attribute, structure, degree } = weights;
        let others =
            [walk, attribute, structure, degree].iter().map(|weight| weight * weight).sum::<f32>().sqrt();
        let weight = |given: Option<f64>, share: f32| {
            given.map_or((share * others * 100.0).round() / 100.0, |given| given as f32)
        };
        Self {
            role: weight(settings.role_weight, role),
            neighbour: weight(settings.neighbour_weight, neighbour),
        }
    }
}

/// Linear between the `knots`, and level beyond them.
fn share(knots: &[(f32, f32)], affinity: f32) -> f32 {
    let step = |pair: &[(f32, f32)]| {
        let [(low, before), (high, after)] = [pair[0], pair[1]];
        (before - after) * ((high - affinity) / (high - low)).clamp(0.0, 1.0)
    };
    knots.windows(2).map(step).sum::<f32>() + knots[knots.len() - 1].1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roles_give_way_where_a_linear_map_makes_linked_nodes_alike() {
        let weights = Weights { walk: 1.0, attribute: 0.0, structure: 0.0, degree: 0.0 };
        let role = |plain, linear| {
            Contrast::choose(&Nettention::default(), Likeness::Measured { plain, linear }, weights).role
        };
        assert_eq!(
            [role(0.02, 0.02), role(0.02, 0.06), role(0.06, 0.1), role(0.3, 0.3)],
            [0.7, 0.25, 0.15, 0.0]
        );
        assert_eq!(role(-0.04, 0.06), 0.7);
    }
}
