use std::mem::take;

/// A metric that a decoder increments, shown in the Spark UI and written under `metricsPath`.
#[derive(Clone, Copy, Debug)]
pub struct Counter {
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
}

impl Counter {
    /// Declares a counter with a `name` in `snake_case` and a one-line `description`.
    pub const fn new(name: &'static str, description: &'static str) -> Self {
        Counter { name, description }
    }
}

/// The effect of corrupt data on the rows of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DamageKind {
    /// A record or a byte range is skipped. The user's `mode` decides how it is handled.
    BadRecord,
    /// The whole file is skipped. The user's `mode` decides how it is handled.
    BadFile,
    /// The range contains no rows. It is logged and recorded under `badRecordsPath`, and fails no query.
    Harmless,
}

/// A corrupt byte range of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Damage {
    /// Its effect on the rows.
    pub kind: DamageKind,
    /// The offset of its first byte.
    pub offset: u64,
    /// Its length in bytes.
    pub length: u64,
    /// A description of the error, without the path or offset.
    pub reason: String,
}

impl Damage {
    /// Creates a value of the kind [`DamageKind::BadRecord`].
    pub fn bad_record(offset: u64, length: u64, reason: impl Into<String>) -> Self {
        Damage { kind: DamageKind::BadRecord, offset, length, reason: reason.into() }
    }
}

/// Collects a reader's counters, corrupt ranges and warnings.
#[derive(Debug)]
pub struct Report {
    pub(crate) counts: Vec<(&'static str, u64)>,
    pub(crate) damage: Vec<Damage>,
    pub(crate) warnings: Vec<String>,
    pub(crate) max_pending_count: usize,
}

impl Report {
    /// `max_pending_count` is the number of corrupt ranges at which the reader must end its batch.
    pub(crate) fn new(counters: &[Counter], max_pending_count: usize) -> Self {
        let counts = counters.iter().map(|counter| (counter.name, 0)).collect();
        Report { counts, damage: Vec::new(), warnings: Vec::new(), max_pending_count }
    }

    /// Adds `amount` to `counter`.
    ///
    /// # Panics
    /// If the format's `COUNTERS` does not list `counter`.
    #[inline]
    pub fn count(&mut self, counter: Counter, amount: u64) {
        self.try_count(counter, amount).unwrap_or_else(|message| panic!("{message}"));
    }

    #[inline]
    pub(crate) fn try_count(&mut self, counter: Counter, amount: u64) -> Result<(), String> {
        let entry = self.counts.iter_mut().find(|(name, _)| *name == counter.name);
        let describe = || format!("counter {} is missing from the format's COUNTERS", counter.name);
        entry.ok_or_else(describe)?.1 += amount;
        Ok(())
    }

    /// Moves the counts and corrupt ranges to a new report.
    pub(crate) fn split_off(&mut self) -> Report {
        let counts = self.counts.iter_mut().map(|(name, count)| (*name, take(count))).collect();
        Report { counts, damage: take(&mut self.damage), warnings: Vec::new(), ..*self }
    }

    /// Adds a result of [`split_off`](Self::split_off).
    pub(crate) fn append(&mut self, mut other: Report) {
        for (name, amount) in other.counts {
            self.count(Counter::new(name, ""), amount);
        }
        self.damage.append(&mut other.damage);
    }

    /// Reports corrupt data. Exactly one of a file's ranges must report each occurrence.
    pub fn damage(&mut self, damage: Damage) {
        self.damage.push(damage);
    }

    /// Logs `message`, once for each query on each executor.
    pub fn warn(&mut self, message: &str) {
        if !self.warnings.iter().any(|warning| warning == message) {
            self.warnings.push(message.to_owned());
        }
    }

    /// Returns whether the host must process the pending corrupt ranges. If so, return the rows
    /// decoded so far as a batch, even an empty one. That keeps rows and bad records in file order
    /// and bounds memory.
    #[inline]
    pub fn wants_batch(&self) -> bool {
        self.damage.len() >= self.max_pending_count
    }
}
