//! A decoder for `NativeSourceTest`. The option `scenario` selects what it does.

#[path = "../../../../../rust/tests/packets/mod.rs"]
mod packets;
mod sequential;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread;

use bowyer::arrow::array::types::{Int8Type, Int32Type};
use bowyer::arrow::array::{
    ArrayRef, BinaryArray, DictionaryArray, FixedSizeBinaryArray, Int8Array, Int64Array, ListArray,
    RecordBatch, StringArray,
};
use bowyer::arrow::buffer::OffsetBuffer;
use bowyer::arrow::schema::{DataType, Field, Schema};
use bowyer::{
    Counter, Damage, File, Format, Opt, OptionSpec, Options, Reader, Report, Request, Result,
    Sequential, Vocabulary,
};
use packets::Packets;
use sequential::Lines;

const SCENARIO: Opt<String> = Opt::text("scenario", "What the decoder does.").default("packets");
const SCHEMA_CALLS: Counter = Counter::new("schema_calls", "Calls that returned a schema.");

struct Fixture {
    scenario: String,
    packets: Packets,
    lines: Sequential<Lines>,
    schema_call_count: Arc<AtomicUsize>,
    first_file: Mutex<Option<File>>,
}

bowyer::export!(Fixture);

impl Fixture {
    /// Returns a schema whose column is `Int64` on the first call and `Int8` on later calls.
    fn create_changing_schema(&self) -> Schema {
        let is_first_call = self.schema_call_count.fetch_add(1, Relaxed) == 0;
        create_schema(if is_first_call { DataType::Int64 } else { DataType::Int8 })
    }
}

impl Format for Fixture {
    const OPTIONS: &'static [OptionSpec] = &[
        SCENARIO.spec(),
        <Packets as Format>::OPTIONS[0],
        <Packets as Format>::OPTIONS[1],
        <Packets as Format>::OPTIONS[2],
        Sequential::<Lines>::OPTIONS[0],
    ];
    const COUNTERS: &'static [Counter] = &[SCHEMA_CALLS];

    fn new(options: &Options) -> Result<Self> {
        Ok(Fixture {
            scenario: options.get(SCENARIO)?,
            packets: Packets::new(options)?,
            lines: Sequential::new(options)?,
            schema_call_count: Arc::default(),
            first_file: Mutex::default(),
        })
    }

    fn schema(&self) -> Option<Schema> {
        Some(match self.scenario.as_str() {
            "packets" => return self.packets.schema(),
            "changingFileSchema" | "sequential" => return None,
            "changingSchema" => self.create_changing_schema(),
            "wrongType" | "unboundedDamage" => create_schema(DataType::Int64),
            "secondThread" | "staleFile" => create_schema(DataType::Binary),
            "wideBinary" => create_schema(DataType::FixedSizeBinary(8193)),
            "unorderedListOffsets" => create_schema(DataType::new_list(DataType::Int8, true)),
            "invalidKey" => create_schema(Vocabulary::data_type()),
            "nestedDictionary" => create_schema(create_nested_dictionary().data_type().clone()),
            _ => create_schema(DataType::Utf8),
        })
    }

    fn file_schema(&self, file: &File) -> Result<Schema> {
        if self.scenario == "sequential" {
            return self.lines.file_schema(file);
        }
        Ok(self.schema().unwrap_or_else(|| self.create_changing_schema()))
    }

    fn filters(&self, _column: &str) -> bool {
        true
    }

    fn finds_corruption_per_column(&self) -> bool {
        self.scenario == "columnar"
    }

    fn bytes_per_row(&self) -> Option<f64> {
        (self.scenario == "columnar").then_some(2.5)
    }

    fn open(&self, mut request: Request) -> Result<Box<dyn Reader>> {
        match self.scenario.as_str() {
            "packets" => return self.packets.open(request),
            "sequential" => return self.lines.open(request),
            "staleFile" => {
                request.file = self.first_file.lock().unwrap().get_or_insert(request.file).clone();
            }
            _ => {}
        }
        Ok(Box::new(FixtureReader {
            scenario: self.scenario.clone(),
            schema_call_count: self.schema_call_count.clone(),
            request: Some(request),
        }))
    }
}

/// Returns one batch.
struct FixtureReader {
    scenario: String,
    schema_call_count: Arc<AtomicUsize>,
    request: Option<Request>,
}

impl Reader for FixtureReader {
    fn next_batch(&mut self, report: &mut Report) -> Result<Option<RecordBatch>> {
        let Some(request) = self.request.take() else { return Ok(None) };
        report.count(SCHEMA_CALLS, self.schema_call_count.load(Relaxed) as u64);
        let create_unordered_offsets = || OffsetBuffer::new(vec![0, 1 << 30, 2].into());
        let array: ArrayRef = match self.scenario.as_str() {
            "changingSchema" | "changingFileSchema" => match request.columns.field(0).data_type() {
                DataType::Int64 => Arc::new(Int64Array::from(vec![1, 2])),
                _ => Arc::new(Int8Array::from(vec![1, 2])),
            },
            "wrongType" => Arc::new(Int8Array::from(vec![1, 2])),
            "unboundedDamage" => {
                report.damage(Damage::bad_record(0, request.range.end, "corrupt to the end"));
                return Ok(None);
            }
            "secondThread" | "staleFile" => {
                let read_file = move || request.file.read(0, request.file.length()? as usize);
                let content = thread::spawn(read_file).join().unwrap()?;
                Arc::new(BinaryArray::from_iter_values([content]))
            }
            "wideBinary" => {
                let values = [[1; 8193], [2; 8193]].into_iter();
                Arc::new(FixedSizeBinaryArray::try_from_iter(values).unwrap())
            }
            "unorderedStringOffsets" => {
                Arc::new(StringArray::new(create_unordered_offsets(), b"ab".into(), None))
            }
            "unorderedListOffsets" => {
                let field = Arc::new(Field::new_list_field(DataType::Int8, true));
                let values = Arc::new(Int8Array::from(vec![1, 2]));
                Arc::new(ListArray::new(field, create_unordered_offsets(), values, None))
            }
            "invalidKey" => {
                let values = Arc::new(StringArray::from(vec!["up"]));
                Arc::new(DictionaryArray::<Int32Type>::new(vec![7].into(), values))
            }
            "nestedDictionary" => create_nested_dictionary(),
            "filter" => {
                Arc::new(StringArray::from(vec![format!("{:?}", request.filters["value"])]))
            }
            scenario => panic!("unknown scenario {scenario}"),
        };
        Ok(Some(RecordBatch::try_from_iter([("value", array)]).unwrap()))
    }
}

fn create_schema(data_type: DataType) -> Schema {
    Schema::new(vec![Field::new("value", data_type, true)])
}

fn create_nested_dictionary() -> ArrayRef {
    let values = Vocabulary::from_iter(["up", "down"]).column([1, 0].into_iter(), None);
    Arc::new(DictionaryArray::<Int8Type>::new(vec![0, 0, 1].into(), values))
}
