//! Tables with keys, references and times, and views of them before a cut-off.
