use ndarray::{Array2, ArrayView2, ArrayViewMut2};

use crate::Real;
use crate::pool::Pool;

/// A handle to one matrix of a [`Params`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Param(pub(crate) usize);

/// Parameters that are trained or frozen together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Group(usize);

/// The named weights of a network.
#[derive(Debug, Default)]
pub struct Params<T: Real = f32> {
    entries: Vec<Entry<T>>,
    groups: usize,
    pub(crate) pool: Pool<T>,
}

#[derive(Clone, Debug)]
struct Entry<T> {
    name: String,
    group: Group,
    value: Array2<T>,
}

impl<T: Real> Params<T> {
    /// No parameters.
    pub fn new() -> Self {
        Self::default()
    }

    /// A new, empty group.
    pub fn group(&mut self) -> Group {
        self.groups += 1;
        Group(self.groups - 1)
    }

    /// Adds a parameter.
    ///
    /// # Panics
    /// If the name is taken: names identify weights in saved files.
    pub fn add(&mut self, group: Group, name: impl Into<String>, value: Array2<T>) -> Param {
        let name = name.into();
        assert!(self.entries.iter().all(|entry| entry.name != name), "the parameter {name} exists already");
        let value = if value.is_standard_layout() { value } else { value.as_standard_layout().into_owned() };
        self.entries.push(Entry { name, group, value });
        Param(self.entries.len() - 1)
    }

    /// A parameter's value, row-major.
    pub fn get(&self, param: Param) -> ArrayView2<'_, T> {
        self.entries[param.0].value.view()
    }

    /// A parameter's value, to change.
    pub fn get_mut(&mut self, param: Param) -> ArrayViewMut2<'_, T> {
        self.entries[param.0].value.view_mut()
    }

    /// The name that a parameter was added under.
    pub fn name(&self, param: Param) -> &str {
        &self.entries[param.0].name
    }

    /// The group that a parameter was added to.
    pub fn group_of(&self, param: Param) -> Group {
        self.entries[param.0].group
    }

    /// Every handle, in the order of adding.
    pub fn handles(&self) -> impl Iterator<Item = Param> + use<T> {
        (0..self.entries.len()).map(Param)
    }
}

impl<T: Real> Clone for Params<T> {
    /// The copy shares no spare buffers, so keeping it does not keep those of training.
    fn clone(&self) -> Self {
        Self { entries: self.entries.clone(), groups: self.groups, pool: Pool::default() }
    }
}
