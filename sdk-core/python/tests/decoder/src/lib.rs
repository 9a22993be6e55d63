//! A text format that exercises every path of the Python host.
//!
//! The first line is the header, such as `#id:long,name:string`. Each other line is a row of
//! comma-separated values, or one of the directives in `LineReader::decode_line`.

mod background;
mod reader;

use bowyer::arrow::schema::{DataType, Field, Schema, TimeUnit};
use bowyer::{
    Counter, Error, File, Format, Opt, OptionSpec, Options, Reader, Request, Result, SideFile,
};

use background::BackgroundReader;
use reader::LineReader;

const HEADER: Opt<String> = Opt::text("header", "Fixes the schema, in the syntax of a header.");
const PREFIX: Opt<SideFile> = Opt::side_file("prefix", "Its content precedes each string value.");
const BACKGROUND_READS: Opt<bool> =
    Opt::flag("backgroundReads", "Whether a second thread reads the file during the scan.");
const RECORDED_TIME_ZONE: Opt<String> =
    Opt::text("recordedTimeZone", "Unused. Declaring it makes the host validate timeZone.");
const LINES: Counter = Counter::new("lines", "Lines after the header.");

struct Lines {
    schema: Option<Schema>,
    prefix: String,
    background_reads: bool,
}

bowyer::export!(Lines);

impl Format for Lines {
    const OPTIONS: &'static [OptionSpec] =
        &[HEADER.spec(), PREFIX.spec(), BACKGROUND_READS.spec(), RECORDED_TIME_ZONE.spec()];
    const COUNTERS: &'static [Counter] = &[LINES];

    fn new(options: &Options) -> Result<Self> {
        let prefix = options.find(PREFIX)?.map(|file| file.content).unwrap_or_default();
        Ok(Lines {
            schema: options.find(HEADER)?.and_then(|header| parse_header(&header)),
            prefix: String::from_utf8_lossy(&prefix).into_owned(),
            background_reads: options.get(BACKGROUND_READS)?,
        })
    }

    fn recognises(_name: &str, head: &[u8]) -> bool {
        head.starts_with(b"#")
    }

    fn schema(&self) -> Option<Schema> {
        self.schema.clone()
    }

    fn file_schema(&self, file: &File) -> Result<Schema> {
        // Takes a storage error for corrupt data, as a careless decoder would.
        let head = file.read(0, 256).map_err(|error| Error::BadFile(error.to_string()))?;
        let schema = String::from_utf8_lossy(&head).lines().next().and_then(parse_header);
        schema.ok_or_else(|| Error::BadFile(format!("{} has no header", file.name())))
    }

    fn filters(&self, _column: &str) -> bool {
        true
    }

    fn finds_corruption_per_column(&self) -> bool {
        true
    }

    fn open(&self, request: Request) -> Result<Box<dyn Reader>> {
        let schema = self.file_schema(&request.file)?;
        let background = self.background_reads.then(|| BackgroundReader::start(&request.file));
        Ok(Box::new(LineReader::new(request, schema, &self.prefix, background.transpose()?)))
    }
}

fn parse_header(header: &str) -> Option<Schema> {
    let fields = header.strip_prefix('#')?.split(',').map(|column| {
        let (name, type_name) = column.split_once(':')?;
        let data_type = match type_name {
            "long" => DataType::Int64,
            "ubyte" => DataType::UInt8,
            "date" => DataType::Date32,
            "timestamp" => DataType::Timestamp(TimeUnit::Microsecond, Some("UTC".into())),
            "string" => DataType::Utf8,
            _ => return None,
        };
        Some(Field::new(name, data_type, true))
    });
    Some(Schema::new(fields.collect::<Option<Vec<_>>>()?))
}
