//! The one fact that only Arrow's schema in a Parquet file holds: which lists have a fixed size.
//!
//! The schema is a FlatBuffers message. Arrow's own crates would decode it, but take longer to build than this crate.

use base64::Engine;

/// The type `FixedSizeList` in Arrow's `Schema.fbs`.
const FIXED_SIZE_LIST: u8 = 16;

/// A position in the message.
#[derive(Clone, Copy)]
struct Place<'a>(&'a [u8], usize);

impl<'a> Place<'a> {
    fn after(self, bytes: usize) -> Self {
        Self(self.0, self.1.saturating_add(bytes))
    }

    fn bytes<const COUNT: usize>(self) -> Option<[u8; COUNT]> {
        self.0.get(self.1..)?.first_chunk().copied()
    }

    fn number(self) -> Option<usize> {
        Some(u32::from_le_bytes(self.bytes()?) as usize)
    }

    /// What the offset here points to.
    fn follow(self) -> Option<Self> {
        Some(self.after(self.number()?))
    }

    /// A field of the table that starts here, by its position in the table's declaration.
    fn field(self, position: usize) -> Option<Self> {
        let back = i32::from_le_bytes(self.bytes()?) as isize;
        let (slots, slot) = (Self(self.0, self.1.checked_add_signed(back.checked_neg()?)?), 4 + 2 * position);
        let [size, offset] = [slots, slots.after(slot)].map(|place| place.bytes().map(u16::from_le_bytes));
        (slot < size?.into() && offset? > 0).then_some(self.after(offset?.into()))
    }

    fn text(self) -> Option<&'a str> {
        str::from_utf8(self.0.get(self.after(4).1..)?.get(..self.number()?)?).ok()
    }
}

/// Which of the outermost columns called `names` are lists of a fixed size.
pub(super) fn fixed_size_lists(schema: &str, names: &[&str]) -> Option<Vec<String>> {
    let bytes = base64::engine::general_purpose::STANDARD.decode(schema).ok()?;
    // A marker and a length come first.
    let message = Place(bytes.get(8..)?, 0).follow()?;
    let fields = message.field(2)?.follow()?.field(1)?.follow()?;
    let fixed = |(at, &name): (usize, &&str)| {
        let field = fields.after(4 + 4 * at).follow()?;
        let is_fixed =
            field.field(2)?.bytes()? == [FIXED_SIZE_LIST] && field.field(0)?.follow()?.text()? == name;
        is_fixed.then(|| name.to_owned())
    };
    Some(names.iter().take(fields.number()?).enumerate().filter_map(fixed).collect())
}
