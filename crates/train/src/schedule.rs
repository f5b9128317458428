/// How the learning rate moves below its peak.
///
/// ```
/// use nettention_train::Schedule;
///
/// assert_eq!([0, 1, 3].map(|step| Schedule::LinearDecay.rate(2.0, step, 4)), [2.0, 1.5, 0.5]);
/// let cyclic = Schedule::Cyclic { lowest: 0.5, rise: 2 };
/// assert_eq!([0, 1, 2, 3, 4, 5].map(|step| cyclic.rate(4.0, step, 100)), [2.0, 3.0, 4.0, 3.0, 2.0, 3.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Schedule {
    /// It stays there.
    Constant,
    /// It falls in a line towards zero after the last step.
    LinearDecay,
    /// Smith's triangles: it climbs to the peak, falls back as fast, and so on.
    Cyclic {
        /// The lowest rate as a share of the peak.
        lowest: f32,
        /// The steps from there to the peak.
        rise: usize,
    },
}

impl Schedule {
    /// The rate of `step` among `steps`, counted from 0.
    pub fn rate(self, peak: f32, step: usize, steps: usize) -> f32 {
        match self {
            Self::Constant => peak,
            Self::LinearDecay => peak * (1.0 - step as f32 / steps as f32),
            Self::Cyclic { lowest, rise } => {
                let (low, rise) = (lowest * peak, rise.max(1));
                low + (peak - low) * (rise - (step % (2 * rise)).abs_diff(rise)) as f32 / rise as f32
            }
        }
    }
}
