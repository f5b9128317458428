//! What the ranker knows of a source and a target.
//!
//! A saved ranker weighs these columns, so a change to any of them, or to what feeds them, is a new file format.

use std::ops::{Index, IndexMut};

use super::reach::{PATHS, Path};
use super::spaces::{PRODUCTS, Product};

/// The columns that are neither a [`Path`] nor a [`Product`]. All are 0 where there is nothing to count.
#[derive(Clone, Copy)]
pub enum Signal {
    // The target's demand in the asked type.
    Popular,
    Latest,
    Recent,
    Lasting,
    OwnRecent,
    Strength,
    Oldest,
    // The target in all types.
    Reached,
    Reaching,
    LatestActivity,
    RecentActivity,
    Foes,
    RecentFoes,
    Newcomer,
    // The source.
    SourceReaching,
    SourceInType,
    SourceLatest,
    SourceRecent,
    // Edges between the two.
    Before,
    BeforeHeat,
    BeforeStrength,
    Back,
    BackHeat,
    OtherType,
    // Where paths and products count against the question's best, these count as they are.
    CommonTotal,
    RecentCommonTotal,
    FormTotal,
}

const SIGNALS: usize = Signal::FormTotal as usize + 1;
pub const COUNT: usize = SIGNALS + PATHS + PRODUCTS.len();

pub trait Column {
    fn position(self) -> usize;
}

impl Column for Signal {
    fn position(self) -> usize {
        self as usize
    }
}

impl Column for Path {
    fn position(self) -> usize {
        SIGNALS + self as usize
    }
}

impl Column for Product {
    fn position(self) -> usize {
        SIGNALS + PATHS + self as usize
    }
}

/// The columns of one pair.
#[derive(Clone, Copy)]
pub struct Signals(pub [f32; COUNT]);

impl Signals {
    pub const NONE: Self = Self([0.0; COUNT]);

    pub fn paths_mut(&mut self) -> &mut [f32] {
        &mut self.0[SIGNALS..][..PATHS]
    }

    /// A fixed ranking. The learned one starts from it, and it stands in where there is too little to learn from.
    pub fn blend(&self) -> f32 {
        let paths = self[Path::Common] + self[Path::Together] + self[Path::Peers];
        let codes = self[Product::Profile] + self[Product::Likeness] + self[Product::Audience];
        let edges = self[Signal::Before] + self[Signal::Back] + 0.5 * self[Signal::BeforeHeat];
        0.4 * (self[Signal::Popular] + self[Signal::Recent]) + paths + codes + edges + self[Product::Form]
            - self[Path::Hostile]
            - 2.0 * self[Signal::Foes]
            + self[Signal::Strength]
    }
}

impl<C: Column> Index<C> for Signals {
    type Output = f32;

    #[inline(always)]
    fn index(&self, column: C) -> &f32 {
        &self.0[column.position()]
    }
}

impl<C: Column> IndexMut<C> for Signals {
    #[inline(always)]
    fn index_mut(&mut self, column: C) -> &mut f32 {
        &mut self.0[column.position()]
    }
}
