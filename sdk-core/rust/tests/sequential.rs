//! `SequentialFormat`, with a parser that runs the commands in its file.

use std::collections::HashMap;
use std::io::{self, BufRead, Read as _};
use std::panic::catch_unwind;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bowyer::arrow::array::{Int64Array, StringArray};
use bowyer::arrow::schema::{DataType, Field};
use bowyer::host::{Decoder, Scan, ScanRequest};
use bowyer::testing::{Outcome, Read};
use bowyer::{
    Counter, Damage, DamageKind, DecodeError, Error, File, Filter, Format, Input, List, Opt,
    OptionSpec, Options, Result, Sequential, SequentialFormat, SequentialInput, Tables, Value,
};

const LINES: Counter = Counter::new("lines", "");

/// Each line is a command and a table's name. The tables have the columns `offset` and `words`.
struct Script;

fn create_fields() -> Vec<Field> {
    vec![i64::field("offset", ""), List::<String>::field("words", "")]
}

impl SequentialFormat for Script {
    const COUNTERS: &'static [Counter] = &[LINES];

    fn new(_: &Options) -> Result<Self> {
        Ok(Script)
    }

    fn decode(&self, mut input: SequentialInput, tables: &mut Tables) -> Result<(), DecodeError> {
        let _not_send = Rc::new(());
        let (mut line, mut offset) = (String::new(), 0);
        while input.read_line(&mut line)? > 0 {
            tables.count(LINES, 1);
            match line.trim_end().split_once(' ').ok_or("no command")? {
                ("skip", _) => tables.report_damage(Damage::bad_record(offset, 1, "skipped"))?,
                ("option", _) => return Err(Error::Options("wrong option".into()).into()),
                ("ignoreErrors", _) => loop {
                    drop(input.read(&mut [0; 1000]));
                },
                ("redeclare", name) => _ = tables.declare_table(name, vec![u8::field("a", "")])?,
                ("duplicate", name) => {
                    tables.declare_table(name, vec![u8::field("a", ""); 2])?;
                }
                ("nul", name) => _ = tables.declare_table(name, vec![u8::field("a\0", "")])?,
                ("deep", name) => {
                    let nest = |item, _| DataType::new_list(item, true);
                    let field = Field::new("a", (0..40).fold(DataType::Int8, nest), true);
                    tables.declare_table(name, vec![field])?;
                }
                ("declare", name) => _ = tables.declare_table(name, create_fields())?,
                (command, name) => write_row(command, name, offset, &mut input, tables)?,
            }
            offset = input.offset();
            line.clear();
        }
        Ok(())
    }
}

fn write_row(
    command: &str,
    name: &str,
    offset: u64,
    input: &mut SequentialInput,
    tables: &mut Tables,
) -> Result<(), DecodeError> {
    let table = tables.declare_table(name, create_fields())?;
    let Some(mut row) = tables.start_row(table) else { return Ok(()) };
    row.append(offset as i64);
    match command {
        "tooFew" => {}
        "tooMany" => (0..2).for_each(|_| row.append_null()),
        "wrongNesting" => row.append_struct(|_| ()),
        _ => row.append_array(|words| {
            words.append(command);
            match command {
                "panic" => panic!("index 9 is out of range"),
                "eof" => input.read_exact(&mut [0; 1000])?,
                "wrongType" => words.append(1.5),
                "large" => words.append("x".repeat(3 << 20)),
                _ => {}
            }
            io::Result::Ok(())
        })?,
    }
    if command == "drop" { Ok(()) } else { row.finish() }
}

fn create_read(script: &str) -> Read {
    Read::new(script.replace(", ", "\n") + "\n")
}

fn read_table(script: &str) -> Result<Outcome> {
    create_read(script).option("table", "a").run::<Sequential<Script>>()
}

fn get_offsets(outcome: &Outcome) -> Vec<i64> {
    outcome.column::<Int64Array, _>("offset").into_iter().flatten().collect()
}

#[test]
fn reads_the_selected_table_across_chunks() {
    let script = vec!["row a, row bb"; 50_000].join(", ");
    let read = read_table(&script).unwrap();
    assert_eq!(get_offsets(&read), (0..50_000).map(|index| 13 * index).collect::<Vec<_>>());
    assert_eq!((read.batches[0].num_rows(), read.counts["lines"]), (8192, 100_000));
}

#[test]
fn applies_the_projection_and_filters() {
    let read = create_read("row a, first a, drop a, second a").option("table", "a");
    let filtered =
        read.clone().filter("offset", Filter::Integers(vec![1..=9, 14..=99])).columns(&["words"]);
    let batch = &filtered.run::<Sequential<Script>>().unwrap().batches[0];
    let words = batch["words"].to_data();
    assert_eq!(batch.num_columns(), 1);
    assert_eq!(words.child_data()[0], StringArray::from(vec!["first", "second"]).into());
    assert_eq!(read.columns(&[]).run::<Sequential<Script>>().unwrap().rows(), 3);
}

#[test]
fn large_rows_end_a_batch() {
    let read = read_table(&["large a"; 7].join(", ")).unwrap();
    assert_eq!(read.batches.iter().map(|batch| batch.num_rows()).collect::<Vec<_>>(), [3, 3, 1]);
}

#[test]
fn a_missing_table_lists_the_candidates() {
    let unnamed = create_read("row c, row b, nonsense").run::<Sequential<Script>>();
    for result in [read_table("row c, row b"), unnamed] {
        assert!(matches!(result, Err(Error::MissingTable(names)) if names == ["b", "c"]));
    }
}

#[test]
fn a_corrupt_file_without_the_table_is_a_bad_file() {
    for script in ["row b, nonsense", "row b, skip it"] {
        let result = read_table(script);
        assert!(matches!(result, Err(Error::MissingSelection(text)) if text.ends_with("read: b")));
    }
    assert_eq!(read_table("nonsense").unwrap_err().to_string(), "at offset 9, no command");
}

#[test]
fn a_parser_failure_keeps_the_finished_rows() {
    for (command, offset, reason) in [
        ("panic a", 14, "the parser panicked: index 9 is out of range"),
        ("eof a", 18, "the file is truncated, or a length in it is corrupt"),
        ("nonsense", 15, "no command"),
        ("redeclare a", 18, "the table a is declared again with other columns"),
    ] {
        let read = read_table(&format!("row a, {command}, row a")).unwrap();
        let length = 13 + command.len() as u64 - offset;
        assert_eq!(get_offsets(&read), [0]);
        assert_eq!(read.batches[0]["words"].to_data().child_data()[0].len(), 1);
        assert_eq!(read.damage, [Damage::bad_record(offset, length, reason)]);
    }
}

#[test]
fn an_invalid_schema_affects_only_its_table() {
    for (command, reason) in
        [("duplicate", "two fields named 'a'"), ("deep", "32 levels"), ("nul", "NUL")]
    {
        let result = read_table(&format!("{command} a"));
        assert!(matches!(result, Err(Error::BadFile(text)) if text.contains(reason)));
        let script = format!("{command} b, row a");
        assert_eq!(read_table(&script).unwrap().damage, []);
        let all = create_read(&script).run_all_tables::<Sequential<Script>>().unwrap();
        assert_eq!((all.table("a").rows(), all.damage.len()), (1, 1));
    }
}

#[test]
fn a_bug_in_the_glue_or_an_option_is_not_corrupt_input() {
    for (command, message) in [
        ("tooFew", "a has 2 fields, but received 1"),
        ("tooMany", "a has 2 fields, but received 3"),
        ("wrongNesting", "a.words is declared ARRAY<STRING>, but received a struct"),
        ("wrongType", "a.words.item is declared STRING, but received DOUBLE"),
    ] {
        let read = create_read(&format!("{command} a")).option("table", "a").columns(&[]);
        let payload = catch_unwind(|| read.run::<Sequential<Script>>()).unwrap_err();
        assert_eq!(payload.downcast_ref::<String>().unwrap(), message);
    }
    assert!(matches!(read_table("row a, option a"), Err(Error::Options(_))));
}

#[test]
fn bad_records_before_the_declaration_are_reported_once() {
    for skip_count in [2, 3000] {
        let read = read_table(&("skip it, ".repeat(skip_count) + "row a")).unwrap();
        assert_eq!((read.rows(), read.damage.len()), (1, skip_count));
        assert_eq!(read.counts["lines"], skip_count as u64 + 1);
    }
}

#[test]
fn lists_each_table_once() {
    let read = create_read("row a, redeclare b, row a").path("logs/1").option("listTables", "true");
    let listing = read.clone().run::<Sequential<Script>>().unwrap();
    assert_eq!(listing.column::<StringArray, _>("path"), [Some("logs/1"); 2]);
    assert_eq!(listing.column::<StringArray, _>("table"), [Some("a"), Some("b")]);
    let schemas = ["offset BIGINT,words ARRAY<STRING>", "a SMALLINT"];
    assert_eq!(listing.column::<StringArray, _>("schema"), schemas.map(Some));
    assert!(matches!(
        read.option("table", "a").run::<Sequential<Script>>(),
        Err(Error::Options(_))
    ));

    let corrupt = create_read("nonsense").option("listTables", "true").run::<Sequential<Script>>();
    assert_eq!(corrupt.unwrap().damage[0].kind, DamageKind::BadFile);
}

#[test]
fn reads_all_tables_in_one_pass() {
    let read = create_read("row a, row b, skip it, row a, declare c");
    let all = read.run_all_tables::<Sequential<Script>>().unwrap();
    assert_eq!(
        [get_offsets(&all.table("a")), get_offsets(&all.table("b"))],
        [vec![0, 20], vec![6]]
    );
    assert_eq!((all.damage.len(), all.counts["lines"]), (1, 5));

    let file = File::new("", "", b"declare c".to_vec());
    let batch = create_decoder().open_tables(file, 10, 1).unwrap().next_batch().unwrap().unwrap();
    assert_eq!((Scan::table_name(&batch), batch.num_columns()), (Some("c"), 2));
}

#[test]
fn a_read_of_all_tables_flushes_idle_tables_after_16_mib() {
    let text = format!("row a\nskip {}\nrow b\nrow a\n", "x".repeat(16 << 20));
    let file = File::new("", "", text.into_bytes());
    let mut scan = create_decoder().open_tables(file, 10, 10).unwrap();
    let row_counts: Vec<_> = std::iter::from_fn(|| scan.next_batch().unwrap())
        .filter(|batch| Scan::table_name(batch) == Some("a"))
        .map(|batch| batch.num_rows())
        .collect();
    assert_eq!(row_counts, [0, 1, 1]);
}

/// Has its own option `TABLE`, which does not select a table.
struct OwnOption;

impl SequentialFormat for OwnOption {
    const OPTIONS: &'static [OptionSpec] = &[Opt::text("TABLE", "A lookup table.").spec()];
    const COUNTERS: &'static [Counter] = &[LINES];

    fn new(_: &Options) -> Result<Self> {
        Ok(OwnOption)
    }

    fn default_table(&self) -> Option<&str> {
        Some("b")
    }

    fn decode(&self, input: SequentialInput, tables: &mut Tables) -> Result<(), DecodeError> {
        Script.decode(input, tables)
    }
}

#[test]
fn a_formats_own_option_replaces_the_sdks() {
    let read = create_read("row a, row b").option("table", "a").run::<Sequential<OwnOption>>();
    assert_eq!(get_offsets(&read.unwrap()), [6]);
    assert_eq!(
        (Sequential::<OwnOption>::OPTIONS.len(), Sequential::<Script>::OPTIONS.len()),
        (2, 2)
    );
}

/// A file of `head` and then endless rows, whose storage fails at `failure_offset`.
struct EndlessInput {
    head: &'static [u8],
    failure_offset: u64,
    byte_count: Arc<AtomicU64>,
}

impl Input for EndlessInput {
    fn length(&self) -> io::Result<u64> {
        Ok(u64::MAX)
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        if offset >= self.failure_offset {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let bytes = self.head.iter().chain(b"row a\n".iter().cycle()).skip(offset as usize);
        buffer.iter_mut().zip(bytes).for_each(|(target, byte)| *target = *byte);
        self.byte_count.fetch_add(buffer.len() as u64, Relaxed);
        Ok(buffer.len())
    }
}

fn create_decoder() -> Decoder {
    Decoder::new::<Sequential<Script>>(&Options::default().with("table", "a")).unwrap()
}

fn open_endless_scan(head: &'static [u8], failure_offset: u64) -> (Scan, Arc<AtomicU64>) {
    let (decoder, byte_count) = (create_decoder(), Arc::new(AtomicU64::new(0)));
    let input = EndlessInput { head, failure_offset, byte_count: byte_count.clone() };
    let file = decoder.open_file(File::new("endless", "endless", input)).unwrap();
    let (range, filters) = (0..u64::MAX, HashMap::new());
    let request =
        ScanRequest { range, columns: None, filters, batch_size: 2, max_pending_count: 1 };
    (decoder.open_scan(file, request).unwrap(), byte_count)
}

#[test]
fn closing_a_scan_stops_its_parser() {
    for head in [&b""[..], b"row a\nrow a\nignoreErrors a\n"] {
        let (mut scan, byte_count) = open_endless_scan(head, u64::MAX);
        assert_eq!(scan.next_batch().unwrap().unwrap().num_rows(), 2);
        drop(scan);
        // The schema and the scan have shared one pass, which has read one chunk ahead.
        assert_eq!((byte_count.load(Relaxed), Arc::strong_count(&byte_count)), (512 << 10, 1));
    }
}

#[test]
fn a_storage_error_is_not_corrupt_input_even_if_the_parser_ignores_it() {
    let (mut scan, _) = open_endless_scan(b"row a\nignoreErrors a\n", 1 << 20);
    assert!(matches!(scan.next_batch(), Err(Error::Io(_))));
}
