//! What the ranker knows of a source and a target.
//!
//! A saved ranker weighs these columns, so a change to any of them that its settings do not hold is a new file format.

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
    Cold,
    // The source.
    SourceReaching,
    SourceInType,
    SourceLatest,
    SourceRecent,
    // Edges between the two.
    Before,
    BeforeDecayed,
    BeforeStrength,
    Back,
    BackDecayed,
    OtherType,
    // Where paths and products count against the question's best, these count as they are.
    CommonTotal,
    RecentCommonTotal,
    ComplexTotal,
}

const SIGNALS: usize = Signal::ComplexTotal as usize + 1;
pub const COUNT: usize = SIGNALS + PATHS + PRODUCTS.len();

/// The columns of one pair.
pub type Signals = [f32; COUNT];
/// Those of the paths.
pub const PATH_COLUMNS: std::ops::Range<usize> = SIGNALS..SIGNALS + PATHS;

macro_rules! columns {
    ($($name:ident from $first:expr),*) => {$(
        impl $name {
            pub const fn column(self) -> usize {
                $first + self as usize
            }
        }

        impl Index<$name> for [f32] {
            type Output = f32;

            #[inline(always)]
            fn index(&self, signal: $name) -> &f32 {
                &self[signal.column()]
            }
        }

        impl IndexMut<$name> for [f32] {
            #[inline(always)]
            fn index_mut(&mut self, signal: $name) -> &mut f32 {
                &mut self[signal.column()]
            }
        }
    )*};
}

columns!(Signal from 0, Path from SIGNALS, Product from SIGNALS + PATHS);
