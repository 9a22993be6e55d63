//! The columns of an ICD, and the header names that identify them.

use std::collections::HashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    Name,
    Label,
    Encoding,
    Signed,
    Channel,
    Bus,
    BusName,
    Sdi,
    When,
    PathPattern,
    Msb,
    Lsb,
    StartBit,
    EndBit,
    Bit,
    Bits,
    BitCount,
    SigBits,
    Stride,
    Range,
    Resolution,
    Scale,
    Offset,
    Unit,
    Values,
    Ssm,
    TimeoutMs,
    Interpolation,
    PartOf,
}

pub const COLUMN_COUNT: usize = 29;

/// Indexed by [`Column`]: its name, and its normalized aliases in descending order of preference.
const COLUMNS: [(Column, &str, &[&str]); COLUMN_COUNT] = [
    (
        Column::Name,
        "name",
        &[
            "parametername",
            "paramname",
            "signalname",
            "fieldname",
            "parameter",
            "signal",
            "labelname",
        ],
    ),
    (Column::Label, "label", &["labeloctal", "labeloct", "octallabel", "arinclabel"]),
    (
        Column::Encoding,
        "encoding",
        &["coding", "dataformat", "datatype", "parametertype", "fieldtype", "format", "type"],
    ),
    (Column::Signed, "signed", &["issigned", "signedness", "signed/unsigned"]),
    (Column::Channel, "channel", &[]),
    (Column::Bus, "bus", &[]),
    (Column::BusName, "bus_name", &[]),
    (
        Column::Sdi,
        "sdi",
        &[
            "sdivalue",
            "source/destinationidentifier",
            "sourcedestinationidentifier",
            "source/destinationid",
            "sourcedestinationid",
            "source/destid",
            "sourcedestid",
            "src/dest",
            "s/d",
            "bits910",
            "bits109",
        ],
    ),
    (Column::When, "when", &[]),
    (Column::PathPattern, "path_pattern", &[]),
    (Column::Msb, "msb", &["msbbit", "msbposition", "mostsignificantbit"]),
    (Column::Lsb, "lsb", &["lsbbit", "lsbposition", "leastsignificantbit"]),
    (Column::StartBit, "start_bit", &["bitstart"]),
    (Column::EndBit, "end_bit", &["stopbit", "bitend"]),
    (Column::Bit, "bit", &["bitposition", "bitpos"]),
    (Column::Bits, "bits", &["bitrange"]),
    (
        Column::BitCount,
        "bit_count",
        &["numberofbits", "noofbits", "numbits", "nbits", "#bits", "#ofbits", "bitlength"],
    ),
    (Column::SigBits, "sig_bits", &["significantbits"]),
    (Column::Stride, "stride", &[]),
    (Column::Range, "range", &["fullscale"]),
    (Column::Resolution, "resolution", &[]),
    (Column::Scale, "scale", &[]),
    (Column::Offset, "offset", &["intercept", "offs"]),
    (Column::Unit, "unit", &["engineeringunits", "engunits"]),
    (Column::Values, "values", &[]),
    (Column::Ssm, "ssm", &["ssmtype"]),
    (Column::TimeoutMs, "timeout_ms", &[]),
    (Column::Interpolation, "interpolation", &[]),
    (Column::PartOf, "part_of", &[]),
];

/// The suffixes that a column name may have, as in `Units` and `Bus ID`.
const NAME_SUFFIXES: [&str; 9] = ["", "s", "es", "ses", "id", "code", "no", "number", "#"];

const SIGN_BIT_NAMES: [&str; 6] =
    ["sign", "signbit", "signpos", "signposition", "signbitpos", "signbitposition"];

/// How well a header matches a column. Of several headers for one column, the minimum is used.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MatchRank {
    Mapped,
    Exact,
    Suffixed,
    /// The index in the column's aliases.
    Alias(usize),
    /// A name or an alias followed by text in brackets, as in `Offset (MHz)`.
    Qualified,
}

static COLUMNS_BY_HEADER: LazyLock<HashMap<String, (Column, MatchRank)>> = LazyLock::new(|| {
    let mut columns = HashMap::new();
    // `bits` follows `bit`, so it replaces that column's plural.
    for (column, name, aliases) in COLUMNS {
        let names = NAME_SUFFIXES.map(|suffix| normalize_header(name) + suffix);
        columns.extend(names.map(|name| (name, (column, MatchRank::Suffixed))));
        for (index, &alias) in aliases.iter().enumerate() {
            columns.insert(alias.to_owned(), (column, MatchRank::Alias(index)));
        }
    }
    columns
});

impl Column {
    pub fn iter_all() -> impl Iterator<Item = Column> {
        COLUMNS.into_iter().map(|(column, ..)| column)
    }

    pub fn name(self) -> &'static str {
        COLUMNS[self as usize].1
    }

    /// Returns the column that `header` names.
    pub fn match_header(header: &str) -> Option<(Column, MatchRank)> {
        if let Some(&(column, rank)) = COLUMNS_BY_HEADER.get(&normalize_header(header)) {
            let is_exact = header.eq_ignore_ascii_case(column.name());
            return Some((column, if is_exact { MatchRank::Exact } else { rank }));
        }
        let (name, qualifier) = split_qualifier(header);
        let &(column, _) = COLUMNS_BY_HEADER.get(&name)?;
        column.accepts_qualifier(&qualifier).then_some((column, MatchRank::Qualified))
    }

    /// Returns `false` if `qualifier` changes the column's meaning, as in `Offset (bits)`,
    /// `LSB (deg)` or `Sig Bits (incl. sign)`.
    pub fn accepts_qualifier(self, qualifier: &str) -> bool {
        use Column::*;
        match self {
            Label => !names_other_radix(qualifier),
            Msb | Lsb | Bit | Bits => ["bit", "bits", "position", "132"].contains(&qualifier),
            BitCount | SigBits => !qualifier.contains("sign"),
            Range | Resolution | Scale | Offset => {
                !["bit", "bits", "byte", "bytes", "min", "max", "low", "high"].contains(&qualifier)
            }
            _ => true,
        }
    }
}

/// Returns whether `header` says that its numbers are hexadecimal, decimal or binary.
pub fn names_other_radix(header: &str) -> bool {
    split_words(header).any(|word| {
        ["hex", "hexadecimal", "dec", "decimal", "bin", "binary"].contains(&word.as_str())
    })
}

pub fn is_sign_bit_header(header: &str) -> bool {
    let (name, _) = split_qualifier(header);
    let mut suffixes = SIGN_BIT_NAMES.iter().filter_map(|prefix| name.strip_prefix(prefix));
    suffixes.any(|suffix| NAME_SUFFIXES.contains(&suffix))
}

/// If the unrecognized `header` may change values, returns the columns that it may stand for.
/// `has_column` returns whether another header provides a column.
pub fn find_possible_columns(
    header: &str,
    has_column: impl Fn(Column) -> bool,
) -> Option<&'static [Column]> {
    use Column::*;
    let (name, _) = split_qualifier(header);
    let words: Vec<_> = split_words(header).collect();
    let has_word = |expected: &[&str]| words.iter().any(|word| expected.contains(&word.as_str()));
    let is_named = |expected: &[&str]| expected.contains(&name.as_str());
    if is_named(&["scalefactor", "scalingfactor", "scaling", "factor", "multiplier", "gain"]) {
        return Some(&[Range, Resolution]);
    }
    let is_width = is_named(&["length", "size", "width", "bitwidth", "databits"])
        || is_named(&["bits", "numberofbits", "sigbits", "significantbits"]);
    let numbers = header.split(|c: char| !c.is_ascii_digit()).filter(|text| !text.is_empty());
    let is_sdi = has_word(&["sdi"])
        || name.starts_with("s/d")
        || (has_word(&["source", "src"]) && has_word(&["destination", "dest", "dst"]))
        || (has_word(&["bit", "bits"])
            && matches!(Vec::from_iter(numbers)[..], ["9", "10"] | ["10", "9"]));
    let columns: &[Column] = match words.last()?.as_str() {
        _ if has_word(&["note", "notes", "comment", "comments", "description"]) => return None,
        _ if is_sdi => &[Sdi],
        _ if has_word(&["offset", "offs", "ofs", "bias", "intercept"]) => &[Offset],
        _ if is_named(&["add", "addend", "constant"]) => &[Offset],
        // A field that is not in two's complement can be unsigned, or have its sign elsewhere.
        _ if has_word(&["signed", "unsigned", "complement", "compl", "twos"]) => &[Signed],
        _ if is_named(&["2'scomp", "2scomp", "two'scomp"]) => &[Signed],
        _ if has_word(&["msb"]) || is_width => &[Msb, BitCount, SigBits, EndBit, Bits],
        "bus" => &[Bus, BusName],
        "channel" => &[Channel],
        _ => return None,
    };
    (!columns.iter().any(|&column| has_column(column))).then_some(columns)
}

pub fn normalize_header(header: &str) -> String {
    header.to_lowercase().replace(|c: char| c.is_whitespace() || "_-.()[]?:*".contains(c), "")
}

/// Returns the normalized text before and after the first opening bracket.
pub fn split_qualifier(header: &str) -> (String, String) {
    let (name, qualifier) = header.split_once(['(', '[']).unwrap_or((header, ""));
    (normalize_header(name), normalize_header(qualifier))
}

fn split_words(header: &str) -> impl Iterator<Item = String> {
    let words = header.split(|c: char| !c.is_alphabetic());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase)
}
