//! The named parts of a default vector. Each fits, applies and stores itself, and none knows a held-out edge.

pub(super) mod degree;
pub(super) mod filling;
pub(super) mod guesser;
pub(super) mod metric;
pub(super) mod neighbours;
pub(super) mod own_code;
pub(super) mod part;
pub(super) mod placement;
mod reduction;
pub(super) mod role;
pub(super) mod structure;
pub(super) mod walk_code;

use part::{Kind, kind};

/// Every part, in the order in which a vector joins them. Stored models rely on it, so add at the end.
pub(super) const PARTS: &[Kind] = &[
    kind::<walk_code::WalkCode>(),
    kind::<own_code::OwnCode>(),
    kind::<structure::Structure>(),
    kind::<degree::Degree>(),
    kind::<role::Role>(),
    kind::<neighbours::Neighbours>(),
    kind::<placement::Placement>(),
    kind::<filling::Filling>(),
];
