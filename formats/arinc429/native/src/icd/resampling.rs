//! How a definition contributes to the resampled table.

/// One day.
pub const MAX_TIMEOUT_MS: u32 = 86_400_000;

#[derive(Default)]
pub struct Resampling {
    pub timeout_ms: Option<u32>,
    pub interpolation: Interpolation,
    /// The name of the column that the definition is a part of.
    pub part_of: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Interpolation {
    #[default]
    Hold,
    Linear,
    /// Linear along the shorter arc. `period` is a full circle, in the definition's unit.
    Angle {
        period: f64,
    },
}
