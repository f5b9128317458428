//! How much work each question gets. It shrinks with the cube root of the number of nodes.

#[derive(Clone, Copy)]
pub struct QuestionBudget {
    /// The newest edges of a node that paths follow.
    pub steps: usize,
    /// Targets that are remembered to go with each target.
    pub companions: usize,
    /// Similar sources whose targets are looked at.
    pub peers: usize,
    /// Candidates that each signal puts forward.
    pub candidates: usize,
    /// Targets that are compared with every question by their vectors.
    pub compared: usize,
    /// Questions in one lesson, and in the check.
    pub lesson: usize,
}

impl QuestionBudget {
    pub fn new(nodes: usize) -> Self {
        let scale = (1e6 / nodes.max(1) as f64).cbrt().clamp(1.0, 6.0);
        let scaled = |least: f64| (least * scale) as usize;
        Self {
            steps: scaled(24.0),
            companions: scaled(24.0),
            peers: scaled(8.0),
            candidates: scaled(8.0).max(10),
            compared: scaled(2000.0 * scale),
            lesson: (10_000.0 / scale) as usize,
        }
    }
}
