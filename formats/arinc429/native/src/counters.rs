//! The counters that the source reports.

use bowyer::Counter;

pub const WORDS: Counter = Counter::new("words", "Words read, before any filter.");
pub const PACKETS: Counter = Counter::new("packets", "Chapter 10 packets of ARINC 429 words.");
pub const PARITY_ERRORS: Counter =
    Counter::new("parity_errors", "Words with the wrong parity or the recorder's parity flag.");
pub const FORMAT_ERRORS: Counter =
    Counter::new("format_errors", "Words with the recorder's format flag.");
pub const OVERFLOW_FLAGS: Counter =
    Counter::new("overflow_flags", "ARINC 429 packets before which the recorder lost data.");
pub const UNDEFINED_WORDS: Counter =
    Counter::new("undefined_words", "Words that passed the filters and match no definition.");
pub const UNTIMED_WORDS: Counter = Counter::new(
    "untimed_words",
    "Chapter 10 words with no valid time reference, and words that table=resampled skips.",
);
pub const INVALID_TIME_PACKETS: Counter = Counter::new(
    "invalid_time_packets",
    "Time packets that are marked invalid or contain an invalid time.",
);
pub const TIME_STEPS: Counter = Counter::new(
    "time_steps",
    "Clock steps of over 1 s in Chapter 10, and backward steps of the time in records and text.",
);
pub const MISSING_PACKETS: Counter =
    Counter::new("missing_packets", "ARINC 429 packets that a gap in the sequence numbers shows.");
pub const TRUNCATED_FILES: Counter =
    Counter::new("cut_off_files", "Files that end inside a packet or record.");

pub const ALL: &[Counter] = &[
    WORDS,
    PACKETS,
    PARITY_ERRORS,
    FORMAT_ERRORS,
    OVERFLOW_FLAGS,
    UNDEFINED_WORDS,
    UNTIMED_WORDS,
    INVALID_TIME_PACKETS,
    TIME_STEPS,
    MISSING_PACKETS,
    TRUNCATED_FILES,
];
