//! The format of `test-vectors/record-splitting.json`, which describes it.

use bowyer::{Frame, Opt, OptionSpec, Options, Output, Record, RecordFormat, Result, Splitting};

const SPLITTING: Opt<&str> =
    Opt::choice("splitting", "How files are split.", &["markers", "fixed", "none"])
        .default("markers");
const RECORD_LENGTH: Opt<i64> =
    Opt::integer("recordLength", "The length of fixed records.", 0, 255).default("0");
const HEADER_LENGTH: Opt<i64> =
    Opt::integer("headerLength", "The length of the file header.", 0, 255).default("0");

const SYNC: u8 = 0xA5;
const UNVERIFIED: u8 = 1;
const VERIFIED: u8 = 2;
const CONTAINER: u8 = 3;
const PADDING: u8 = 4;
const EMPTY: u8 = 5;

bowyer::row! {
    pub struct PacketRow {
        offset: i64,
    }
}

/// Reports `Splitting::Markers` until it has read a header, as a format whose header decides does.
#[derive(Clone)]
pub struct Packets {
    splitting: Splitting,
    header_len: usize,
    has_read_header: bool,
}

impl RecordFormat for Packets {
    type Row<'a> = PacketRow;
    const MAX_RECORD_LEN: usize = 40;
    const OPTIONS: &'static [OptionSpec] =
        &[SPLITTING.spec(), RECORD_LENGTH.spec(), HEADER_LENGTH.spec()];

    fn new(options: &Options) -> Result<Self> {
        let splitting = match options.get(SPLITTING)? {
            "fixed" => Splitting::Fixed(options.get(RECORD_LENGTH)? as usize),
            "none" => Splitting::None,
            _ => Splitting::Markers,
        };
        let header_len = options.get(HEADER_LENGTH)? as usize;
        Ok(Packets { splitting, header_len, has_read_header: false })
    }

    fn read_header(&mut self, _head: &[u8]) -> Result<usize, String> {
        self.has_read_header = true;
        Ok(self.header_len)
    }

    fn splitting(&self) -> Splitting {
        if self.has_read_header { self.splitting } else { Splitting::Markers }
    }

    fn frame(&self, bytes: &[u8]) -> Frame {
        match *bytes {
            [SYNC] | [SYNC, _] => Frame::NeedMore,
            [SYNC, packet_type, payload_len, ..] => {
                let len = 3 + usize::from(payload_len);
                match packet_type {
                    UNVERIFIED => Frame::Record(len),
                    VERIFIED => Frame::Verified(len),
                    CONTAINER | PADDING => Frame::Skip(len),
                    EMPTY => Frame::Record(0),
                    _ => Frame::Invalid("unknown type"),
                }
            }
            _ => Frame::Invalid("no sync"),
        }
    }

    fn may_enclose(&self, bytes: &[u8]) -> bool {
        bytes[1] == CONTAINER
    }

    fn decode(&self, record: Record<'_>, out: &mut Output<'_, Self>) -> Result<(), String> {
        out.push(PacketRow { offset: record.offset as i64 });
        Ok(())
    }
}
