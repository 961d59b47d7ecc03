//! Removes dead particles before anything is computed for them.

use ppart_simd::Simd;

use crate::pool::{LIFETIME, Pool};

/// The ages at `clock` of a vector of particles, from the halves of their birth times.
#[inline(always)]
pub(crate) fn ages<S: Simd>(simd: S, clock: f64, low: &[u32], high: &[u32]) -> S::Word {
    simd.narrow(simd.wide_sub(simd.wide_splat(clock), simd.join(simd.load(low), simd.load(high))))
}

/// Closes up the pool over the particles that have outlived their lifetime at `clock`.
///
/// Only those older than the shortest lifetime can be dead, and they are at the front. So the walk goes from
/// the youngest of them to the oldest, and survivors move towards the back: the young stay where they are.
#[inline(always)]
pub(crate) fn remove_dead<S: Simd>(simd: S, pool: &mut Pool, clock: f64, shortest_lifetime: f32) {
    let (len, columns, [low, high]) = (pool.len(), pool.columns(), pool.time_columns());
    let vectors = mortal_vectors(pool, S::WIDTH, clock - f64::from(shortest_lifetime));
    let (words, stride) = pool.table_mut();
    let all = (1 << S::WIDTH) - 1;

    let mut dead = 0;
    for first in (0..vectors).rev().map(|vector| vector * S::WIDTH) {
        let age = ages(simd, clock, &words[low * stride + first..], &words[high * stride + first..]);
        let lifetime = simd.load(&words[LIFETIME * stride + first..]);
        // Lanes past the live ones count as survivors, which leaves them as they are.
        let live = all >> (first + S::WIDTH).saturating_sub(len);
        let died = simd.mask_bits(simd.less(lifetime, age)) & live;
        if died == 0 && dead == 0 {
            continue;
        }
        for column in 0..columns {
            let lanes = &mut words[column * stride + first..];
            let survivors = simd.pack_high(simd.load(lanes), all & !died);
            simd.store(&mut lanes[dead..], survivors);
        }
        dead += died.count_ones() as usize;
    }
    pool.drop_front(dead);
}

/// How many vectors, from the front, start with a particle born no later than `latest`.
#[inline(always)]
fn mortal_vectors(pool: &Pool, width: usize, latest: f64) -> usize {
    /// Looking at this many vectors costs less than searching among them.
    const FEW: usize = 4;

    let (mut low, mut high) = (0, pool.len().div_ceil(width));
    while high - low > FEW {
        let middle = low.midpoint(high);
        if pool.birth_time(middle * width) <= latest {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    high
}
