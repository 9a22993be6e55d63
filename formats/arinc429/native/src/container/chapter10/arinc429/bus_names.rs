//! The names that TMATS assigns to ARINC 429 buses.

use std::collections::BTreeMap;

use bowyer::{Error, File, Result, Vocabulary};

use crate::container::bus_name_table::BusNameTable;
use crate::container::chapter10::tmats::{
    MAX_ATTRIBUTE_COUNT, RecorderAttribute, visit_recorder_attributes,
};

/// For each channel, the index of each bus's name.
type IndicesByChannel = BTreeMap<u16, Box<[u16; 256]>>;

/// The bus names of the current recording.
pub struct BusNames {
    /// `None` if the query needs no names, so that no setup record is parsed.
    file: Option<File>,
    table: BusNameTable,
    setup_offset: Option<u64>,
    indices_by_channel: IndicesByChannel,
}

/// Attribute values, keyed by the TMATS indices: recorder `x`, data source `n` and entry `m`.
#[derive(Default)]
struct BusAttributes {
    channels: BTreeMap<[u32; 2], u16>,
    sub_channels: BTreeMap<[u32; 3], usize>,
    names: BTreeMap<[u32; 3], String>,
}

impl BusNames {
    pub fn new(file: Option<File>) -> Self {
        let (table, indices_by_channel) = Default::default();
        BusNames { file, table, setup_offset: None, indices_by_channel }
    }

    pub fn names(&self) -> &Vocabulary {
        self.table.names()
    }

    /// Replaces the names with those of the setup record at `setup_offset`.
    pub fn load_setup(&mut self, setup_offset: Option<u64>) -> Result<()> {
        self.indices_by_channel = self.read_indices(setup_offset)?;
        self.setup_offset = setup_offset;
        Ok(())
    }

    /// Fails if the names differ from those of the setup record that the next split assumes.
    pub fn check_same_names(&mut self, assumed_offset: Option<u64>) -> Result<()> {
        if self.setup_offset == assumed_offset
            || self.read_indices(assumed_offset)? == self.indices_by_channel
        {
            return Ok(());
        }
        Err(Error::Options(format!(
            "Cannot read bus_name in several tasks: the setup record at offset {} changes the bus \
             names. Set splitFiles=false to read the file in one task.",
            self.setup_offset.unwrap_or(0)
        )))
    }

    fn read_indices(&mut self, setup_offset: Option<u64>) -> Result<IndicesByChannel> {
        let mut attributes = BusAttributes::default();
        if let (Some(file), Some(offset)) = (&self.file, setup_offset) {
            visit_recorder_attributes(file, offset, |attribute| {
                attributes.add(attribute);
            })?;
        }
        let indices = attributes.into_indices(&mut self.table);
        self.table.check_capacity()?;
        Ok(indices)
    }

    /// Returns the index into [`names`](Self::names) for each bus of `channel`.
    pub fn get_indices(&self, channel: u16) -> &[u16; 256] {
        self.indices_by_channel.get(&channel).map_or(&[0; 256], |indices| indices)
    }
}

impl BusAttributes {
    /// Returns `None`, and ignores `attribute`, if it is malformed.
    fn add(&mut self, mut attribute: RecorderAttribute) -> Option<()> {
        let RecorderAttribute { recorder, code, value, .. } = attribute;
        let source = attribute.next_index()?;
        if code.eq_ignore_ascii_case("TK1") && self.channels.len() < MAX_ATTRIBUTE_COUNT {
            self.channels.insert([recorder, source], value.parse().ok()?);
        } else if code.eq_ignore_ascii_case("ASN") && self.sub_channels.len() < MAX_ATTRIBUTE_COUNT
        {
            let key = [recorder, source, attribute.next_index()?];
            self.sub_channels.insert(key, value.parse().ok()?);
        } else if code.eq_ignore_ascii_case("ANM") && self.names.len() < MAX_ATTRIBUTE_COUNT {
            self.names.insert([recorder, source, attribute.next_index()?], value.to_owned());
        }
        Some(())
    }

    fn into_indices(self, table: &mut BusNameTable) -> IndicesByChannel {
        // Bus numbers start at 0. Sub-channel numbers start at 1, unless any of them is 0.
        let base = usize::from(!self.sub_channels.values().any(|&number| number == 0));
        let mut indices = IndicesByChannel::new();
        for (key @ [recorder, source, _], name) in self.names {
            let channel = self.channels.get(&[recorder, source]);
            let bus = self.sub_channels.get(&key).map(|number| number - base);
            if let (Some(&channel), Some(bus @ 0..256), false) = (channel, bus, name.is_empty()) {
                let entry = indices.entry(channel);
                entry.or_insert_with(|| Box::new([0; 256]))[bus] = table.intern_name(&name);
            }
        }
        indices
    }
}
