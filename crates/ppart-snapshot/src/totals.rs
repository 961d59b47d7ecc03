//! Statistics that come out the same whatever the order of the numbers.

use crate::snapshot::{Column, Statistic, Values};

/// Numbers are added as whole multiples of one over this, because integer sums are exact.
const SCALE: f64 = (1 << 20) as f64;

/// A number counts as at most this in a sum, which leaves room for 2^33 squares.
const LARGEST: f64 = (1 << 27) as f64;

pub struct ColumnTotals([Totals; Column::ALL.len()]);

impl ColumnTotals {
    pub const NONE: Self = Self([Totals::NONE; Column::ALL.len()]);

    pub fn add(&mut self, column: Column, value: f64) {
        self.0[column as usize].add(value);
    }

    pub fn get(&self, statistic: Statistic) -> Values {
        Values(self.0.map(|totals| totals.get(statistic))).rounded()
    }
}

#[derive(Clone, Copy)]
struct Totals {
    count: u64,
    sum: i128,
    squares: i128,
    min: f64,
    max: f64,
}

impl Totals {
    const NONE: Self = Self { count: 0, sum: 0, squares: 0, min: f64::INFINITY, max: f64::NEG_INFINITY };

    fn add(&mut self, value: f64) {
        let fixed = i128::from((value.clamp(-LARGEST, LARGEST) * SCALE) as i64);
        self.count += 1;
        self.sum += fixed;
        self.squares = self.squares.saturating_add(fixed * fixed);
        (self.min, self.max) = (self.min.min(value), self.max.max(value));
    }

    /// Of no numbers, each is 0. The spread is the standard deviation; a square root is exact on every platform.
    fn get(&self, statistic: Statistic) -> f64 {
        if self.count == 0 {
            return 0.0;
        }
        let [mean, mean_square] = [self.sum, self.squares].map(|total| total as f64 / self.count as f64);
        match statistic {
            Statistic::Mean => mean / SCALE,
            Statistic::Spread => (mean_square - mean * mean).max(0.0).sqrt() / SCALE,
            Statistic::Min => self.min,
            Statistic::Max => self.max,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn statistics(values: impl IntoIterator<Item = f64>) -> [f64; 4] {
        let mut totals = Totals::NONE;
        values.into_iter().for_each(|value| totals.add(value));
        Statistic::ALL.map(|statistic| totals.get(statistic))
    }

    #[test]
    fn they_are_the_textbook_ones() {
        assert_eq!(statistics([2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0]), [5.0, 2.0, 2.0, 9.0]);
        assert_eq!(statistics([]), [0.0; 4]);
    }

    #[test]
    fn the_order_does_not_matter() {
        let values = [3e38, 0.1, -3e38, 1e7, 0.3, -1e7, 1e-5];
        assert_eq!(statistics(values), statistics(values.into_iter().rev()));
    }
}
