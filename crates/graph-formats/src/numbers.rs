//! Runs of binary numbers, as NumPy and MATLAB store them.

use std::ops::Range;

use half::f16;
use nettention_events::refuse;

use crate::Result;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Signed,
    Unsigned,
    Float,
}

/// How one number is stored.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub kind: Kind,
    pub size: usize,
    pub is_big_endian: bool,
}

pub(crate) struct Numbers {
    layout: Layout,
    bytes: Vec<u8>,
    span: Range<usize>,
}

/// Evaluates `$body` with `$values` as an iterator of the stored type.
macro_rules! with_values {
    ($numbers:expr, $values:ident => $body:expr) => {
        with_values!($numbers, $values, $body, Signed 1 i8, Signed 2 i16, Signed 4 i32, Signed 8 i64,
            Unsigned 1 u8, Unsigned 2 u16, Unsigned 4 u32, Unsigned 8 u64, Float 4 f32, Float 8 f64)
    };
    ($numbers:expr, $values:ident, $body:expr, $($kind:ident $size:literal $type:ty),*) => {
        match ($numbers.layout.kind, $numbers.layout.size) {
            $((Kind::$kind, $size) => {
                let chunks = $numbers.bytes[$numbers.span.clone()].as_chunks().0.iter();
                let $values = chunks.map(|&bytes| <$type>::from_le_bytes(bytes));
                $body
            })*
            _ => unreachable!("the size was checked"),
        }
    };
}

#[allow(clippy::unnecessary_cast, reason = "one cast serves every stored type")]
impl Numbers {
    /// `span` lies within `bytes`.
    pub fn new(layout: Layout, mut bytes: Vec<u8>, span: Range<usize>) -> Result<Self> {
        if !matches!((layout.kind, layout.size), (_, 2 | 4 | 8) | (Kind::Signed | Kind::Unsigned, 1)) {
            refuse!("numbers of {} bytes are not read; save them as 32-bit or 64-bit ones", layout.size);
        }
        if layout.is_big_endian {
            bytes[span.clone()].chunks_exact_mut(layout.size).for_each(<[u8]>::reverse);
        }
        if (layout.kind, layout.size) == (Kind::Float, 2) {
            let halves = bytes[span].as_chunks().0.iter();
            let bytes =
                Vec::from_iter(halves.flat_map(|&half| f16::from_le_bytes(half).to_f32().to_le_bytes()));
            return Ok(Self { layout: Layout { size: 4, ..layout }, span: 0..bytes.len(), bytes });
        }
        Ok(Self { layout, bytes, span })
    }

    pub fn len(&self) -> usize {
        self.span.len() / self.layout.size
    }

    pub fn is_whole(&self) -> bool {
        self.layout.kind != Kind::Float
    }

    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(f64)) {
        with_values!(self, values => values.for_each(|value| visit(value as f64)))
    }

    /// The values, each through `convert`.
    #[inline]
    pub fn map<T>(&self, convert: impl Fn(f64) -> T) -> Vec<T> {
        with_values!(self, values => values.map(|value| convert(value as f64)).collect())
    }

    /// The values as positions. One that is none becomes the largest, which no shape admits.
    pub fn positions(&self) -> Vec<u32> {
        self.map(|value| if f64::from(value as u32) == value { value as u32 } else { u32::MAX })
    }

    /// With every digit of a 64-bit id.
    pub fn texts(&self) -> Vec<String> {
        with_values!(self, values => values.map(|value| value.to_string()).collect())
    }
}
