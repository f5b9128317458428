#![doc = include_str!("../README.md")]

use rand::SeedableRng;

/// The generator behind every stream. Its output is the same on every platform.
pub type Stream = rand_xoshiro::Xoshiro256PlusPlus;

/// The stream for item `index` of the job `purpose` under `seed`.
///
/// Streams never depend on the thread that asks for them, so parallel work can take one per item.
pub fn stream(seed: u64, purpose: &str, index: u64) -> Stream {
    let keyed = purpose.bytes().fold(mix(seed), |state, byte| mix(state ^ u64::from(byte)));
    Stream::seed_from_u64(mix(mix(keyed) ^ index))
}

/// The SplitMix64 step, a bijection.
fn mix(state: u64) -> u64 {
    let z = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::RngCore;

    use super::*;

    #[test]
    fn every_part_of_the_key_changes_the_stream() {
        let mut firsts = HashSet::new();
        for seed in 0..20 {
            for purpose in ["", "a", "b", "ab", "ba"] {
                for index in 0..20 {
                    assert!(firsts.insert(stream(seed, purpose, index).next_u64()));
                }
            }
        }
    }
}
