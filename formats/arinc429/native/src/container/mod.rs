//! The file formats that store ARINC 429 words: Chapter 10, fixed-size records and text.

mod bus_name_table;
mod chapter10;
mod flat;
mod records;
mod run;
mod text;
mod time_zone;
mod year;

pub use chapter10::{ChannelScanner, ChannelSummary, PacketInstant, TIME_CHANNEL, TIME_SCALE};
pub use flat::{CHECK_PARITY, PARITY, WORD_ORDER, find_year_range};
pub use records::{BYTE_ORDER, HEADER_BYTES, LAYOUT};
pub use run::{Container, MAX_RUN_LEN, NULL_32, NULL_64, RowSink, Run, RunSink};
pub use text::{
    BUS_COLUMN, BUS_NAME_COLUMN, CHANNEL_COLUMN, CHARSET, DATA_COLUMN, DATE_COLUMN, DELIMITER,
    LABEL_COLUMN, SDI_COLUMN, SKIP_ROWS, SSM_COLUMN, TIME_COLUMN, TIME_FORMAT, WORD_COLUMN,
    WORD_RADIX,
};
pub use time_zone::RECORDED_TIME_ZONE;
pub use year::{YEAR, YEAR_FROM_PATH};

use bowyer::{Error, File, Opt, Options, Request, Result};

use chapter10::{Chapter10Container, ClockOptions};
use flat::{FlatContainer, FlatOptions};
use records::{RecordLayout, RecordReader};
use text::{EXCLUDE_FILE_HINT, TextOptions, TextReader};
use time_zone::RecordedTimeZone;
use year::YearResolver;

pub const CONTAINER: Opt<&str> = Opt::choice(
    "container",
    "How the words are stored. By default it is detected from each file's content and name.",
    &["chapter10", "records", "text"],
);

const TEXT_SUFFIXES: [&str; 4] = [".csv", ".tsv", ".txt", ".log"];

/// A few words can be printable by chance, so a shorter `.arinc429` file or message is never taken
/// for text.
const MIN_TEXT_LEN_DESPITE_SUFFIX: usize = 16;

#[derive(Clone, Copy)]
enum ContainerType {
    Chapter10,
    Records,
    Text,
}

/// The parsed options of all containers.
pub struct ContainerOptions {
    /// `None` detects the type of each file.
    container_type: Option<ContainerType>,
    clock: ClockOptions,
    flat: FlatOptions,
    layout: RecordLayout,
    text: TextOptions,
}

impl ContainerOptions {
    pub fn new(options: &Options) -> Result<Self> {
        let (years, zone) = (YearResolver::new(options)?, RecordedTimeZone::new(options)?);
        Ok(ContainerOptions {
            container_type: options.find(CONTAINER)?.map(|name| match name {
                "chapter10" => ContainerType::Chapter10,
                "records" => ContainerType::Records,
                "text" => ContainerType::Text,
                _ => unreachable!("{name} is not a choice of option container"),
            }),
            clock: ClockOptions::new(options, years.clone(), zone.clone())?,
            layout: RecordLayout::new(options, &zone)?,
            text: TextOptions::new(options, &zone)?,
            flat: FlatOptions::new(options, years, zone)?,
        })
    }

    /// Opens the byte range of `request`.
    pub fn open<S: RunSink>(&self, request: &Request) -> Result<Box<dyn Container<S>>> {
        let file = &request.file;
        Ok(match self.container_type.map_or_else(|| detect_type(file), Ok)? {
            ContainerType::Chapter10 => Box::new(Chapter10Container::open(request, &self.clock)?),
            ContainerType::Records => {
                let (reader, sample) = RecordReader::open(request, &self.layout)?;
                Box::new(FlatContainer::new(reader, sample, file, &self.flat)?)
            }
            ContainerType::Text => {
                let (reader, sample) = TextReader::open(request, &self.text)?;
                Box::new(FlatContainer::new(reader, sample, file, &self.flat)?)
            }
        })
    }

    /// Opens the channels of `file`. Returns `None` if its container is not Chapter 10.
    pub fn open_channels(&self, file: &File) -> Result<Option<ChannelScanner>> {
        let is_chapter10 = match self.container_type {
            Some(container_type) => matches!(container_type, ContainerType::Chapter10),
            None => is_chapter10(file.name(), &file.read(0, chapter10::HEADER_LEN)?),
        };
        is_chapter10.then(|| ChannelScanner::open(file, &self.clock)).transpose()
    }
}

/// Returns whether a file's `name` or its first bytes, `head`, identify it as ARINC 429 data.
pub fn is_recognized(name: &str, head: &[u8]) -> bool {
    chapter10::is_recording(name, head) || flat::has_arinc429_suffix(name)
}

fn is_chapter10(name: &str, head: &[u8]) -> bool {
    // An empty file is read as Chapter 10, which is the container that requires no options.
    head.is_empty() || chapter10::is_recording(name, head)
}

fn detect_type(file: &File) -> Result<ContainerType> {
    let (name, head) = (file.name().to_ascii_lowercase(), file.read(0, chapter10::HEADER_LEN)?);
    if is_chapter10(&name, &head) {
        Ok(ContainerType::Chapter10)
    } else if TEXT_SUFFIXES.iter().any(|suffix| name.ends_with(suffix)) {
        Ok(ContainerType::Text)
    } else if (flat::has_arinc429_suffix(&name) || !file.has_name())
        && head.len() < MIN_TEXT_LEN_DESPITE_SUFFIX
        && head.len().is_multiple_of(size_of::<u32>())
    {
        Ok(ContainerType::Records)
    } else if text::is_text(file)? {
        Err(Error::BadFile(format!(
            "the file contains text, but its name ends in none of {}. Set container=text and \
             wordOrder, or container=records if it is binary. {EXCLUDE_FILE_HINT}",
            TEXT_SUFFIXES.join(", ")
        )))
    } else {
        Ok(ContainerType::Records)
    }
}
