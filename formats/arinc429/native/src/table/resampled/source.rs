//! The sources of a parameter: those that an ICD binds it to, and the one that a word comes from.

use bowyer::Vocabulary;

use crate::container::{NULL_32, Run};
use crate::icd::{Definition, Encoding};
use crate::word::sdi;

/// The sources that a definition accepts. `None` accepts any.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Binding<'a> {
    channel: Option<i32>,
    bus: Option<i32>,
    bus_name: Option<&'a str>,
    sdi: Option<u8>,
}

impl<'a> Binding<'a> {
    pub fn new(Definition { scope, .. }: &'a Definition) -> Self {
        let bus_name = scope.bus_name.as_deref();
        Binding { channel: scope.channel, bus: scope.bus, bus_name, sdi: scope.sdi }
    }

    /// Returns whether this binding accepts every source that `other` accepts.
    pub fn covers(self, other: Binding) -> bool {
        fn covers_part<T: PartialEq>(general: Option<T>, specific: Option<T>) -> bool {
            general.is_none() || general == specific
        }
        covers_part(self.channel, other.channel)
            && covers_part(self.bus, other.bus)
            && covers_part(self.bus_name, other.bus_name)
            && covers_part(self.sdi, other.sdi)
    }

    /// Returns the binding with only its channel, bus and bus name.
    pub fn without_sdi(self) -> Self {
        Binding { sdi: None, ..self }
    }

    /// Returns a suffix for a column name, such as `_c7_b1_s2`.
    pub fn format_suffix(self) -> String {
        let parts = [
            self.channel.map(|channel| format!("_c{channel}")),
            self.bus.map(|bus| format!("_b{bus}")),
            self.bus_name.map(|name| format!("_{name}")),
            self.sdi.map(|sdi| format!("_s{sdi}")),
        ];
        parts.into_iter().flatten().collect()
    }
}

/// Returns whether the field of `definition` includes bit 9 or 10.
pub fn includes_sdi_bits(definition: &Definition) -> bool {
    definition.lsb <= 10 && definition.msb >= 9
}

/// Returns whether `other`, which [includes the SDI bits](includes_sdi_bits), shows that they are
/// data in the words of `definition`. A field of exactly bits 10-9 is taken for the SDI itself.
pub fn shares_sdi_bits_as_data(definition: &Definition, other: &Definition) -> bool {
    let is_sdi_field = (other.msb, other.lsb) == (10, 9)
        && matches!(other.encoding, Encoding::Discrete | Encoding::Unsigned);
    other.label == definition.label
        && !is_sdi_field
        && other.scope.sdi.is_none()
        && Binding::new(other).covers(Binding::new(definition))
}

/// The bus and the SDI of a word.
#[derive(Clone, Copy, PartialEq)]
pub struct Source {
    channel: i32,
    bus: i32,
    /// It identifies the bus only if a number is missing, and is 0 otherwise.
    name_index: u16,
    sdi: u8,
}

impl Source {
    /// Differs from the source of every word.
    pub const NONE: Source = Source { channel: NULL_32, bus: NULL_32, name_index: 0, sdi: u8::MAX };

    /// `sdi_mask` is 0 if bits 10-9 are data, and otherwise 3.
    #[inline]
    pub fn new(run: &impl Run, i: usize, sdi_mask: u8) -> Self {
        let (channel, bus) = (run.channel(i), run.bus(i));
        Source {
            channel: channel.unwrap_or(NULL_32),
            bus: bus.unwrap_or(NULL_32),
            name_index: if channel.and(bus).is_some() { 0 } else { run.bus_name(i) },
            sdi: sdi(run.word(i)) & sdi_mask,
        }
    }

    pub fn has_same_bus(self, other: Source) -> bool {
        Source { sdi: other.sdi, ..self } == other
    }

    /// Returns the ICD columns in which the two sources differ, as in `channel and bus`.
    pub fn format_differing_columns(self, other: Source) -> String {
        let columns = [
            (self.channel != other.channel).then_some("channel"),
            (self.bus != other.bus).then_some("bus"),
            (self.name_index != other.name_index).then_some("bus_name"),
            self.has_same_bus(other).then_some("sdi"),
        ];
        columns.into_iter().flatten().collect::<Vec<_>>().join(" and ")
    }

    /// Returns the ICD cells that select this source, as in `channel=7, bus=1`.
    pub fn format_cells(self, includes_sdi: bool, bus_names: &Vocabulary) -> String {
        let cells = [
            (self.channel != NULL_32).then(|| format!("channel={}", self.channel)),
            (self.bus != NULL_32).then(|| format!("bus={}", self.bus)),
            (self.name_index != 0)
                .then(|| format!("bus_name={}", bus_names.get(self.name_index.into()))),
            includes_sdi.then(|| format!("sdi={}", self.sdi)),
        ];
        let cells: Vec<_> = cells.into_iter().flatten().collect();
        if cells.is_empty() { "no bus".to_owned() } else { cells.join(", ") }
    }
}
