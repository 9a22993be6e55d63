use std::ops::RangeInclusive;

/// The values of one column that can match a query. Null never matches.
///
/// A reader may drop rows with other values, but does not have to: Spark filters each row again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Filter {
    /// For integer, date (days), timestamp and interval (microseconds) columns: ascending, disjoint
    /// ranges. The list is empty if no value matches.
    Integers(Vec<RangeInclusive<i64>>),
    /// For string columns.
    Strings {
        /// In ascending order: the values to keep or, if `negated`, the values to drop.
        values: Vec<String>,
        /// Whether `values` lists the values to drop.
        negated: bool,
    },
}

impl Filter {
    /// Returns whether the integer `value` matches.
    #[inline]
    pub fn allows_int(&self, value: i64) -> bool {
        self.allows_any(value..=value)
    }

    /// Returns whether any integer in `values` matches.
    #[inline]
    pub fn allows_any(&self, values: RangeInclusive<i64>) -> bool {
        let Filter::Integers(ranges) = self else { return true };
        let first = ranges.partition_point(|range| range.end() < values.start());
        ranges.get(first).is_some_and(|range| range.start() <= values.end())
    }

    /// Returns whether the string `value` matches.
    #[inline]
    pub fn allows_str(&self, value: &str) -> bool {
        let Filter::Strings { values, negated } = self else { return true };
        values.binary_search_by(|listed| listed.as_str().cmp(value)).is_ok() != *negated
    }
}
