//! Every number that decides who is in which cluster, or what the verdict is.
//!
//! Those of communities and verdicts were chosen on generated graphs and the citation graphs, and those of segments
//! on earlier quarters of a shop's sales, all with seeds from 100 up.

/// The centres come from at most this many nodes.
pub const SAMPLE: usize = 10_000;

// Communities.

/// Each sampled node is joined to this many of its nearest.
pub const NEIGHBOURS: usize = 30;
/// Under modularity's usual 1, which cuts a graph of nearest neighbours into twice the groups that people name.
pub const RESOLUTION: f64 = 0.5;
/// The factor and the amount by which joining clusters must raise the modularity.
pub const JOINING: (f64, f64) = (1.3, 0.1);
/// On a second try, members whose degrees are within a factor of two lose their own mean. The mean of all counts in
/// it as this many members.
pub const BAND_PRIOR: f64 = 10.0;
/// And no direction may vary more than the one of this rank. How active a node is can fill the first few.
pub const LEVELLED_RANK: usize = 8;
/// Damping lifts the noise, which misleads nearest neighbours more than means. So rounds of k-means follow that try.
pub const RECENTRING: usize = 10;
/// A part that no edge joins to the rest is a group of its own from this share of the largest part on.
pub const SEPARATE_SHARE: f64 = 0.1;
/// Without attributes nothing else can place it, and it is one from this many nodes and this share of all on.
pub const SEPARATE_WITHOUT_ATTRIBUTES: (usize, f64) = (5, 0.003);
/// More parts than this, such as households, are grouped by their attributes if they have any.
pub const MOST_SEPARATE: usize = 100;

// Verdicts.

/// Modularity must beat that of a random graph by this much.
pub const MODULARITY_MARGIN: f64 = 0.03;
/// Clusters lie apart if their mean fit is this many times that in a single cloud.
pub const APART: f64 = 1.5;
/// A random graph's best two halves reach about this share of its best modularity.
pub const TWO_GROUPS: f64 = 0.8;
/// The size of a random graph. Its modularity depends on the degrees, and little on the size.
pub const RANDOM_NODES: usize = 3000;
pub const RANDOM_ENDS: usize = 100_000;
/// The rows that are summed into one point of the cloud, enough for a bell curve.
pub const MIXED_ROWS: usize = 16;

// Segments.

/// Larger times are seconds since 1970, and are counted in days.
pub const LEAST_SECONDS: f64 = 1e8;
/// Members differ in how active they are if their counts vary this many times as much as at one common rate.
pub const OVERDISPERSION: f64 = 2.0;
/// Or if this share has been silent for so long that their own rate gives it this chance at most.
pub const SILENT: (f64, f64) = (0.1, 0.01);
/// Their number where no other makes them lie apart, and the most that are tried.
pub const USUAL_SEGMENTS: usize = 5;
pub const MOST_SEGMENTS: usize = 8;
/// The rows on which those numbers are tried.
pub const TRIAL_ROWS: usize = 2000;
/// A segment that is not asked for has this many members on average, or more.
pub const FEWEST_MEMBERS: usize = 10;

/// The variance that each thing gets in a member's profile, where a habit gets 1.
pub struct Variances {
    /// One column of numbers or dates. It also gets the share of its variance that a habit explains.
    pub number: f64,
    /// One column of categories.
    pub category: f64,
    /// The most for all columns together.
    pub columns: f64,
    /// The vector, which tells what it links to.
    pub vector: f64,
}

/// Where members differ in their history, and where they do not.
pub const BESIDE_HABITS: Variances = Variances { number: 0.1, category: 0.1, columns: 2.0, vector: 0.5 };
pub const WITHOUT_HABITS: Variances = Variances { number: 1.0, category: 0.3, columns: 4.0, vector: 0.5 };
/// A column's commonest categories count in a profile.
pub const PROFILE_CATEGORIES: usize = 8;
