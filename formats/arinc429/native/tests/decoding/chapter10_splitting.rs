//! Chapter 10 files that are concatenated, truncated or short of time packets, at any split size.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bowyer::host::{Decoder, ScanRequest};
use bowyer::{DamageKind, Error, File, Filter, Input, Options};
use bowyer_arinc429::Arinc429;
use fastrand::Rng;

use crate::packets::{
    ETHERNET, INTERNAL_CLOCK, IRIG_B, NATIVE_GPS, PCM, SECOND, VIDEO, create_recording_read,
    create_setup_text, encode_numbered_word_packet, encode_packet, encode_setup_packet,
    encode_time_packet, encode_word_packet,
};
use crate::support::{
    assert_message_contains, assert_warning_contains, expect_error, get_strings, get_timestamps,
    run_at_split_sizes, run_read,
};

/// 2026-03-01T10:00:00Z.
const START_MICROS: i64 = 1_772_359_200_000_000;

/// Simulates a recorder that restarts, repeats its setup record, and loses or steps its time.
#[derive(Default)]
struct Recorder {
    packets: Vec<Vec<u8>>,
    rtc: i64,
    /// The time in microseconds minus the counter in microseconds.
    clock_offset: i64,
    bus_name: String,
    /// The value of `clock_offset` at the recording's last time packet.
    reference: Option<i64>,
    /// The index and counter of each word that awaits the recording's first time packet.
    waiting_words: Option<Vec<(usize, i64)>>,
    expected_times: Vec<Option<i64>>,
    expected_names: Vec<String>,
    expected_step_count: u64,
}

impl Recorder {
    fn generate(rng: &mut Rng, max_video_len: usize) -> Self {
        let mut recorder = Recorder::default();
        recorder.restart(rng);
        recorder.add_time();
        for _ in 0..rng.usize(..80) {
            recorder.rtc += rng.i64(1..50) * SECOND / 100;
            let rtc = recorder.rtc;
            match rng.u8(..24) {
                0 => recorder.restart(rng),
                1 | 2 => {
                    recorder.add_word();
                    recorder.add_setup();
                }
                3 if rtc > 100 * SECOND => recorder.reset_counter(),
                4 => recorder.clock_offset += 5_000_000,
                5 | 6 => {
                    recorder.packets.push(encode_time_packet(2, NATIVE_GPS, rtc, START_MICROS))
                }
                7..12 => {
                    let video = vec![0x47; rng.usize(..max_video_len)];
                    recorder.packets.push(encode_packet(VIDEO, 20, 0, 0, &video));
                }
                12..16 => recorder.add_time(),
                _ => recorder.add_word(),
            }
        }
        recorder
    }

    fn restart(&mut self, rng: &mut Rng) {
        // The same text starts a recording only if the counter is discontinuous.
        let bus_name = format!("bus {}", rng.u8(..3));
        self.rtc += if bus_name == self.bus_name { 200 * SECOND } else { 0 };
        if !self.packets.is_empty() {
            self.packets.push(encode_packet(VIDEO, 20, 0, 0, &[]));
        }
        (self.bus_name, self.reference, self.waiting_words) = (bus_name, None, Some(Vec::new()));
        self.clock_offset = START_MICROS + rng.i64(0..9) * 86_400_000_000;
        self.add_setup();
    }

    fn reset_counter(&mut self) {
        self.add_word();
        (self.rtc, self.reference, self.waiting_words) = (0, None, None);
        self.add_word();
    }

    /// Writes the text in two packets.
    fn add_setup(&mut self) {
        let text = create_setup_text(&self.bus_name);
        self.packets.extend([&text[..20], &text[20..]].map(|t| encode_setup_packet(self.rtc, t)));
    }

    fn add_time(&mut self) {
        let offset = self.clock_offset;
        self.packets.push(encode_time_packet(1, IRIG_B, self.rtc, offset + self.rtc / 10));
        let previous = self.reference.replace(offset);
        self.expected_step_count += u64::from(previous.is_some_and(|previous| previous != offset));
        for (index, rtc) in self.waiting_words.take().unwrap_or_default() {
            self.expected_times[index] = Some(offset + rtc / 10);
        }
    }

    fn add_word(&mut self) {
        if let Some(words) = &mut self.waiting_words {
            words.push((self.expected_times.len(), self.rtc));
        }
        self.packets.push(encode_word_packet(self.rtc));
        self.expected_times.push(self.reference.map(|offset| offset + self.rtc / 10));
        self.expected_names.push(self.bus_name.clone());
    }
}

#[test]
fn generated_recordings_have_the_expected_times_and_names_at_any_split_size() {
    let mut name_error_count = 0;
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        // A file of several MiB makes splits and backward searches start in the middle of packets.
        let recorder = Recorder::generate(&mut rng, if seed < 4 { 500_000 } else { 100 });
        let len = recorder.packets.iter().map(Vec::len).sum::<usize>() as u64;
        let split_sizes = [rng.u64(len / 30..len / 8), rng.u64(len / 8..len)];
        let read = create_recording_read(&recorder.packets);

        let times = read.clone().columns(&["timestamp", "rtc", "file_offset"]);
        let actual = run_at_split_sizes(times, &split_sizes);
        assert_eq!(get_timestamps(&actual), recorder.expected_times, "seed {seed}");
        assert_eq!(actual.counts["time_steps"], recorder.expected_step_count, "seed {seed}");

        let expected = Vec::from_iter(recorder.expected_names.iter().map(|name| Some(&name[..])));
        assert_eq!(get_strings(&run_read(read.clone()), "bus_name"), expected, "seed {seed}");
        match read.split_size(split_sizes[0]).run::<Arinc429>() {
            Ok(actual) => assert_eq!(get_strings(&actual, "bus_name"), expected, "seed {seed}"),
            Err(error) => {
                assert_message_contains(&error, &["bus_name", "splitFiles=false"]);
                name_error_count += 1;
            }
        }
    }
    assert!((1..200).contains(&name_error_count));
}

#[test]
fn corrupt_recordings_have_the_same_result_at_any_split_size() {
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let mut bytes = Recorder::generate(&mut rng, 100).packets.concat();
        for _ in 0..rng.usize(1..4) {
            let offset = rng.usize(1..bytes.len());
            match rng.u8(..3) {
                0 => bytes[offset] ^= 1 << rng.u8(..8),
                1 => drop(bytes.splice(offset..offset, vec![0; rng.usize(1..300)])),
                _ => drop(bytes.drain(offset..bytes.len().min(offset + rng.usize(1..30)))),
            }
        }
        let split_size = 1 + rng.usize(bytes.len() / 20..bytes.len() / 2) as u64;
        let read = create_recording_read(&[bytes]).columns(&["timestamp", "file_offset"]);
        run_at_split_sizes(read, &[split_size]);
    }
}

#[test]
fn filter_and_icd_follow_the_bus_names_of_a_later_setup_record_of_any_length() {
    for comment_len in [0, 600_000] {
        let encode_recording = |name| {
            let text = format!("G\\COM:{};{}", "x".repeat(comment_len), create_setup_text(name));
            let time = encode_time_packet(1, IRIG_B, 0, START_MICROS);
            [encode_setup_packet(0, &text), time, encode_word_packet(0)].concat()
        };
        let read = create_recording_read(&["ADC", "IRS", "ADC", "IRS"].map(encode_recording));
        let icd = "name,label,bus_name,encoding,lsb,range\naltitude,203,IRS,bnr,12,131072\n";
        assert_eq!(run_read(read.clone().side_file("icd", icd).columns(&["value"])).rows(), 2);
        let read =
            read.filter("bus_name", Filter::Strings { values: vec!["IRS".into()], negated: false });
        assert_eq!(get_strings(&run_read(read.clone()), "bus_name"), [Some("IRS"); 2]);
        assert!(matches!(
            expect_error(read.split_size(comment_len as u64 + 100)),
            Error::Options(_)
        ));
    }
}

#[test]
fn gaps_in_sequence_numbers_are_counted_for_each_channel_and_recording() {
    let numbers = [(10, 254), (11, 7), (10, 255), (10, 2), (11, 8), (11, 8), (11, 10)];
    let mut packets =
        numbers.map(|(channel, n)| encode_numbered_word_packet(channel, n, 0)).to_vec();
    packets.extend([encode_setup_packet(0, ""), encode_numbered_word_packet(10, 99, 0)]);
    let actual = run_read(create_recording_read(&packets));
    assert_eq!(actual.counts["missing_packets"], 3);
    assert_warning_contains(&actual, &["flight.c10", "channel 10", "missing_packets"]);
}

#[test]
fn packets_after_a_truncated_packet_of_any_type_are_kept() {
    for data_type in [PCM, ETHERNET, VIDEO] {
        let time = encode_time_packet(1, IRIG_B, 0, START_MICROS);
        let truncated = encode_packet(data_type, 20, 0, 0, &[0x55; 60_000])[..1001].to_vec();
        let later = [time.clone(), encode_word_packet(0)].concat().repeat(20);
        let read = create_recording_read(&[time, encode_word_packet(0), truncated, later]);
        let actual = run_at_split_sizes(read, &[50, 700]);
        let [corruption] = &actual.damage[..] else { panic!("{:?}", actual.damage) };
        assert_eq!((actual.rows(), corruption.kind), (21, DamageKind::BadRecord));
        assert_eq!((corruption.offset, corruption.length), (72, 1001));
    }
}

#[test]
fn end_of_file_is_harmless_unless_it_holds_words() {
    let pcm = encode_packet(PCM, 20, 0, 0, &[0x55; 500]);
    for (end, expected_kind, expected_reason) in [
        (
            &pcm[..100],
            DamageKind::Harmless,
            "truncated inside a packet of type 0x09, so later words",
        ),
        (&[0; 4000], DamageKind::Harmless, "4000 bytes of padding"),
        (&[0xFF; 3], DamageKind::Harmless, "3 bytes of padding"),
        (&[&[0; 100][..], &[1]].concat(), DamageKind::BadRecord, "sync pattern"),
        (&encode_word_packet(0)[..30], DamageKind::BadRecord, "ends inside"),
    ] {
        let time = encode_time_packet(1, IRIG_B, 0, START_MICROS);
        let read = create_recording_read(&[time, encode_word_packet(0), end.into()]);
        let actual = run_at_split_sizes(read, &[73, 1000]);
        let [corruption] = &actual.damage[..] else { panic!("{:?}", actual.damage) };
        assert_eq!((actual.rows(), corruption.kind), (1, expected_kind));
        assert!(corruption.reason.contains(expected_reason), "{}", corruption.reason);
    }
    assert_eq!(
        run_read(create_recording_read(&[vec![0; 100]])).damage[0].kind,
        DamageKind::BadFile
    );
}

#[test]
fn packets_between_a_truncated_packet_and_padding_are_kept() {
    let time = encode_time_packet(1, IRIG_B, 0, START_MICROS);
    let later = [time.clone(), encode_word_packet(0)].concat().repeat(20);
    // The declared end is past the end of the file, in the padding, or in the last packet.
    for (data_len, padding) in [
        (60_000, vec![0; 100]),
        (4000, vec![0; 9000]),
        (4000, vec![0xFF; 9000]),
        (2400, vec![0; 99]),
    ] {
        let truncated = encode_packet(PCM, 20, 0, 0, &vec![0x55; data_len])[..1001].to_vec();
        let packets = [time.clone(), encode_word_packet(0), truncated, later.clone(), padding];
        let actual = run_at_split_sizes(create_recording_read(&packets), &[150, 700, 3000]);
        assert_eq!(get_timestamps(&actual), [Some(START_MICROS); 21], "{data_len}");
        let ranges = Vec::from_iter(actual.damage.iter().map(|d| (d.kind, d.offset)));
        assert_eq!(ranges, [(DamageKind::BadRecord, 72), (DamageKind::Harmless, 2513)]);
    }
    let enclosing = encode_packet(ETHERNET, 20, 0, 0, &later);
    let actual = run_read(create_recording_read(&[time, enclosing, vec![0; 100]]));
    assert_eq!((actual.rows(), actual.damage[0].kind), (0, DamageKind::Harmless));
}

#[test]
fn padding_in_a_truncated_word_packet_is_not_read_as_words() {
    let data = [&[20u32][..], &[400, 0x603D_E0C1].repeat(20)].concat();
    let data = Vec::from_iter(data.into_iter().flat_map(u32::to_le_bytes));
    for padding in [0x00, 0xFF] {
        let truncated = encode_packet(0x38, 10, 1, 0, &data)[..60].to_vec();
        let time = encode_time_packet(1, IRIG_B, 0, START_MICROS);
        let packets = [time, encode_word_packet(0), truncated, vec![padding; 4096]];
        let actual = run_at_split_sizes(create_recording_read(&packets), &[100, 1000]);
        let corruption = &actual.damage[0];
        assert_eq!((actual.rows(), corruption.kind), (1, DamageKind::BadRecord));
        assert_eq!(corruption.offset, 72);
    }
}

#[test]
fn padding_between_recordings_is_harmless_unless_it_hides_packets() {
    let time = encode_time_packet(1, IRIG_B, 0, START_MICROS);
    let recording = [encode_setup_packet(0, "a"), time, encode_word_packet(0)].concat();
    let truncated = encode_packet(PCM, 20, 0, 0, &[0x55; 200])[..100].to_vec();
    for (gap, next, expected_kind) in [
        (vec![], &recording, DamageKind::Harmless),
        (vec![], &encode_word_packet(0), DamageKind::BadRecord),
        ([truncated, encode_word_packet(0)].concat(), &recording, DamageKind::BadRecord),
    ] {
        let read = create_recording_read(&[recording.clone(), gap, vec![0; 512], next.clone()]);
        let actual = run_at_split_sizes(read, &[90, 400]);
        let [corruption] = &actual.damage[..] else { panic!("{:?}", actual.damage) };
        assert_eq!((actual.rows(), corruption.kind), (2, expected_kind));
    }
}

const BLOCK_LEN: usize = 64 << 10;
const BLOCK_COUNT: usize = 2560;

/// A file of 160 MiB that counts the bytes read. Each block is a word and video.
struct RepeatingFile {
    /// The second block starts with a time packet.
    blocks: [Vec<u8>; 2],
    has_time_packet: fn(usize) -> bool,
    read_byte_count: Arc<AtomicU64>,
}

impl Input for RepeatingFile {
    fn length(&self) -> std::io::Result<u64> {
        Ok((BLOCK_LEN * BLOCK_COUNT) as u64)
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> std::io::Result<usize> {
        let mut count = 0;
        while count < buffer.len() && offset + (count as u64) < self.length()? {
            let position = offset as usize + count;
            let block = &self.blocks[usize::from((self.has_time_packet)(position / BLOCK_LEN))];
            count += block.read_at((position % BLOCK_LEN) as u64, &mut buffer[count..])?;
        }
        self.read_byte_count.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

#[test]
fn file_with_few_time_packets_is_read_at_most_three_times_in_32_splits() {
    // An internal clock and a constant counter make the selection of the channel as long as it gets.
    let time = encode_time_packet(2, INTERNAL_CLOCK, 0, START_MICROS);
    let blocks = [vec![], time].map(|time| {
        let start = [time, encode_word_packet(0)].concat();
        let video = encode_packet(VIDEO, 20, 0, 0, &vec![0; BLOCK_LEN - start.len() - 24]);
        [start, video].concat()
    });
    let cases: [fn(usize) -> bool; 4] = [|_| false, |i| i == 0, |i| i == 1000, |i| i == 2559];
    for (case, has_time_packet) in cases.into_iter().enumerate() {
        let counter = Arc::new(AtomicU64::new(0));
        let input = RepeatingFile {
            blocks: blocks.clone(),
            has_time_packet,
            read_byte_count: counter.clone(),
        };
        let file = File::new("flight.c10", "flight.c10", input);
        let decoder = Decoder::new::<Arinc429>(&Options::default()).unwrap();
        let (file_len, mut row_count) = (file.length().unwrap(), 0);
        for split in 0..32 {
            let end = if split == 31 { u64::MAX } else { (split + 1) * file_len / 32 };
            let request = ScanRequest {
                range: split * file_len / 32..end,
                columns: None,
                filters: HashMap::new(),
                batch_size: 8192,
                max_pending_count: 1,
            };
            let opened_file = decoder.open_file(file.clone()).unwrap();
            let mut scan = decoder.open_scan(opened_file, request).unwrap();
            while let Some(batch) = scan.next_batch().unwrap() {
                row_count += batch.num_rows();
            }
        }
        let ratio = counter.load(Ordering::Relaxed) as f64 / file_len as f64;
        assert_eq!(row_count, BLOCK_COUNT);
        assert!(ratio <= 3.0, "case {case} reads {ratio:.2} times the file");
    }
}
