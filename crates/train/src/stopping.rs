/// Ends training once a validation score, in which higher is better, has not improved for a while.
///
/// ```
/// let mut stopping = nettention_train::EarlyStopping::new(20, 0.01);
/// assert!(stopping.improves(10, 0.70) && !stopping.improves(20, 0.705));
/// assert!(!stopping.is_over(20) && stopping.is_over(30));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct EarlyStopping {
    /// The steps that it waits for an improvement.
    pub patience: usize,
    /// A smaller gain is no improvement.
    pub min_gain: f64,
    /// The score to beat.
    pub best_score: f64,
    /// The steps after which that was reached.
    pub best_step: usize,
}

impl EarlyStopping {
    /// Any first score improves on it.
    pub fn new(patience: usize, min_gain: f64) -> Self {
        Self { patience, min_gain, best_score: f64::NEG_INFINITY, best_step: 0 }
    }

    /// Records the score after `done` steps, and tells whether these weights are the ones to keep.
    pub fn improves(&mut self, done: usize, score: f64) -> bool {
        let improves = score > self.best_score + self.min_gain;
        if improves {
            (self.best_step, self.best_score) = (done, score);
        }
        improves
    }

    /// Whether the patience has run out after `done` steps.
    pub fn is_over(&self, done: usize) -> bool {
        done >= self.best_step + self.patience
    }
}
