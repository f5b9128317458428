//! Matrices inside serde values. serde hands a value no context, so a thread's own list carries them to the file.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};

use ndarray::Array2;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

type Tensors = BTreeMap<String, Array2<f32>>;

thread_local! {
    /// The tensors of the file that is being encoded or decoded, and how many matrices have passed.
    static AT_HAND: RefCell<Option<(Tensors, usize)>> = const { RefCell::new(None) };
}

/// Weights that a [`Format`](crate::Format) saves as a tensor, wherever they stand in a serde value.
///
/// Any other serializer fails on it, and a loaded one is row-major and finite.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Matrix(pub Array2<f32>);

/// What stands for a matrix in the JSON. One without a number is the next in order, as in a predictor of format 1.
#[derive(Serialize, Deserialize)]
struct Reference {
    tensor: Option<usize>,
}

const OUTSIDE: &str = "a matrix is saved and loaded only by a Format";

fn name(number: usize) -> String {
    format!("{number:08}")
}

/// Runs `work`, whose matrices are added to `tensors` or taken from them.
pub(crate) fn with_tensors<T>(tensors: &mut Tensors, work: impl FnOnce() -> T) -> T {
    let outer = AT_HAND.replace(Some((std::mem::take(tensors), 0)));
    let outcome = work();
    *tensors = AT_HAND.replace(outer).unwrap_or_default().0;
    outcome
}

impl Serialize for Matrix {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let number = AT_HAND.with_borrow_mut(|at_hand| {
            let (tensors, passed) = at_hand.as_mut()?;
            tensors.insert(name(*passed), self.0.clone());
            Some(std::mem::replace(passed, *passed + 1))
        });
        Reference { tensor: Some(number.ok_or_else(|| ser::Error::custom(OUTSIDE))?) }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Matrix {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Reference { tensor } = Reference::deserialize(deserializer)?;
        let taken = AT_HAND.with_borrow_mut(|at_hand| {
            let (tensors, passed) = at_hand.as_mut().ok_or(OUTSIDE)?;
            let number = tensor.unwrap_or(*passed);
            *passed += 1;
            let sound = |matrix: &Array2<f32>| matrix.iter().all(|value| value.is_finite());
            tensors.remove(&name(number)).filter(sound).ok_or("a matrix is missing or not finite")
        });
        taken.map(Self).map_err(de::Error::custom)
    }
}

impl From<Array2<f32>> for Matrix {
    fn from(values: Array2<f32>) -> Self {
        Self(values)
    }
}

impl Deref for Matrix {
    type Target = Array2<f32>;

    fn deref(&self) -> &Array2<f32> {
        &self.0
    }
}

impl DerefMut for Matrix {
    fn deref_mut(&mut self) -> &mut Array2<f32> {
        &mut self.0
    }
}
