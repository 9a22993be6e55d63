//! Parses a TMATS setup record, which is the text of consecutive setup packets.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;
use std::str::Split;

use bowyer::{File, Result};

use super::packet::{CSDW_LEN, HEADER_LEN, Header, TMATS};

/// The text is read in chunks of this many bytes.
const CHUNK_LEN: u64 = 64 << 10;

/// Longer attributes, such as comments, are skipped.
const MAX_ATTRIBUTE_LEN: usize = 1024;

/// The maximum number of attributes of each code that a caller keeps. It bounds memory.
pub const MAX_ATTRIBUTE_COUNT: usize = 16_384;

/// An attribute of a recorder group: `R-x\CODE-n-m:value;`.
pub struct RecorderAttribute<'a> {
    /// The index `x`.
    pub recorder: u32,
    pub code: &'a str,
    pub value: &'a str,
    indices: Split<'a, char>,
}

impl<'a> RecorderAttribute<'a> {
    /// Returns `None` if `text` is malformed or belongs to another group.
    fn parse(text: &'a str) -> Option<Self> {
        let (key, value) = text.split_once(':')?;
        let (group, key) = key.trim_matches(|c: char| !c.is_ascii_graphic()).split_once('\\')?;
        let recorder = group.strip_prefix(['R', 'r'])?.strip_prefix('-')?.parse().ok()?;
        let mut indices = key.split('-');
        Some(RecorderAttribute { recorder, code: indices.next()?, value: value.trim(), indices })
    }

    /// Returns the next index after the code: `n`, then `m`.
    pub fn next_index(&mut self) -> Option<u32> {
        self.indices.next()?.parse().ok()
    }
}

/// Calls `visitor` with each recorder attribute of the setup record at `offset`.
pub fn visit_recorder_attributes(
    file: &File,
    offset: u64,
    mut visitor: impl FnMut(RecorderAttribute),
) -> Result<()> {
    // The text can continue in the following packet, even in the middle of an attribute.
    let mut pending = Vec::new();
    visit_text(file, offset, |text| parse_chunk(text, &mut pending, &mut visitor))
}

/// Returns the data source name of each channel in the setup record at `offset`.
pub fn read_channel_names(file: &File, offset: u64) -> Result<BTreeMap<u16, String>> {
    let (mut channels, mut names) = (BTreeMap::new(), BTreeMap::new());
    visit_recorder_attributes(file, offset, |mut attribute| {
        let values = match attribute.code.to_ascii_uppercase().as_str() {
            "TK1" => &mut channels,
            "DSI" => &mut names,
            _ => return,
        };
        if let Some(source) = attribute.next_index()
            && !attribute.value.is_empty()
            && values.len() < MAX_ATTRIBUTE_COUNT
        {
            values.insert([attribute.recorder, source], attribute.value.to_owned());
        }
    })?;
    let join_channel = |(key, name)| Some((channels.get(&key)?.parse().ok()?, name));
    Ok(names.into_iter().filter_map(join_channel).collect())
}

/// Returns a hash of the text of the setup record at `offset`.
pub fn hash_setup_record(file: &File, offset: u64) -> Result<u64> {
    let mut hasher = DefaultHasher::new();
    visit_text(file, offset, |text| hasher.write(text))?;
    Ok(hasher.finish())
}

/// Returns the end of the setup record at `offset`, or `offset` if there is none.
pub fn find_setup_end(file: &File, offset: u64) -> Result<u64> {
    visit_packets(file, offset, |_| Ok(()))
}

fn visit_text(file: &File, offset: u64, mut visitor: impl FnMut(&[u8])) -> Result<()> {
    visit_packets(file, offset, |text| {
        for start in text.clone().step_by(CHUNK_LEN as usize) {
            visitor(&file.read(start, CHUNK_LEN.min(text.end - start) as usize)?);
        }
        Ok(())
    })
    .map(drop)
}

/// Calls `visitor` with the range of the text of each consecutive setup packet from `offset`, and
/// returns the end of the last.
fn visit_packets(
    file: &File,
    mut offset: u64,
    mut visitor: impl FnMut(Range<u64>) -> Result<()>,
) -> Result<u64> {
    while let Ok(header) = Header::parse(&file.read(offset, HEADER_LEN)?)
        && header.data_type() == TMATS
    {
        let data = header.data_range();
        visitor(offset + (data.start + CSDW_LEN) as u64..offset + data.end as u64)?;
        offset += header.packet_len() as u64;
    }
    Ok(offset)
}

/// Visits each attribute that ends in `text`. `pending` holds an unterminated one between calls.
fn parse_chunk(text: &[u8], pending: &mut Vec<u8>, visitor: &mut impl FnMut(RecorderAttribute)) {
    for part in text.split_inclusive(|&byte| byte == b';') {
        pending.extend(part.iter().take(MAX_ATTRIBUTE_LEN.saturating_sub(pending.len())));
        if part.ends_with(b";") {
            if let Some(bytes) = pending.strip_suffix(b";")
                && let Some(attribute) = RecorderAttribute::parse(&String::from_utf8_lossy(bytes))
            {
                visitor(attribute);
            }
            pending.clear();
        }
    }
}
