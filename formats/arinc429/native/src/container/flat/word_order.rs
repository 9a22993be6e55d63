//! The bit order of stored words, the meaning of their parity bit, and the check of both.

use std::cmp::Reverse;

use bowyer::{Error, Opt, Options, Result};

use crate::word::{has_valid_parity, label};

pub const WORD_ORDER: Opt<&str> = Opt::choice(
    "wordOrder",
    "The bit order of words in records and text. Required, except for files named .arinc429.",
    &["wire", "natural", "dei1016", "reversed"],
);

pub const PARITY: Opt<&str> = Opt::choice(
    "parity",
    "The meaning of bit 32 in records and text. With status, it is a receiver's error flag.",
    &["odd", "even", "status", "ignore"],
)
.default("odd");

pub const CHECK_PARITY: Opt<bool> = Opt::flag(
    "checkParity",
    "Rejects a records or text file if over 5% of its first words have parity errors.",
)
.default("true");

/// The parity check is skipped for a sample with fewer non-zero words.
const MIN_SAMPLE_WORD_COUNT: usize = 100;
const MAX_PARITY_ERROR_PERCENT: usize = 5;
const MAX_LABELS_IN_MESSAGE: usize = 6;

#[derive(Clone, Copy)]
enum WordOrder {
    Wire,
    Natural,
    Dei1016,
    Reversed,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Parity {
    Odd,
    Even,
    /// Bit 32 is set if the word had even parity on the bus.
    Status,
    Ignore,
}

impl Parity {
    /// Returns whether `word`, after [`WordFormat::convert_to_wire`], has no parity error.
    #[inline]
    pub fn is_valid(self, word: u32) -> bool {
        (has_valid_parity(word, 0) != (self == Parity::Even)) | (self == Parity::Ignore)
    }
}

#[derive(Clone, Copy)]
pub struct WordFormat {
    order: WordOrder,
    pub parity: Parity,
}

impl WordFormat {
    pub const WIRE: Self = WordFormat { order: WordOrder::Wire, parity: Parity::Odd };

    pub fn convert_to_wire(self, words: &mut [u32]) {
        self.order.convert_to_wire(words);
        // The order dei1016 always has a status bit, which its conversion has replaced.
        if self.parity == Parity::Status && !matches!(self.order, WordOrder::Dei1016) {
            words.iter_mut().for_each(|word| *word = restore_parity(*word << 1 >> 1, *word >> 31));
        }
    }
}

/// Returns `bits` with the ARINC bit 32 that a receiver replaced with `status`, which is 1 for even
/// parity.
#[inline]
fn restore_parity(bits: u32, status: u32) -> u32 {
    bits | u32::from(has_valid_parity(bits, 0) != (status == 0)) << 31
}

impl WordOrder {
    fn convert_to_wire(self, words: &mut [u32]) {
        let reverse_label = |word: u32| word & !255 | u32::from(label(word));
        match self {
            WordOrder::Wire => {}
            WordOrder::Natural => words.iter_mut().for_each(|word| *word = reverse_label(*word)),
            WordOrder::Dei1016 => words.iter_mut().for_each(|word| {
                let (data, sdi, ssm) = (*word >> 13, *word >> 11 & 3, *word >> 9 & 3);
                let bits = reverse_label(ssm << 29 | data << 10 | sdi << 8 | *word & 255);
                *word = restore_parity(bits, *word >> 8 & 1);
            }),
            WordOrder::Reversed => words.iter_mut().for_each(|word| *word = word.reverse_bits()),
        }
    }
}

pub struct WordOrderOptions {
    order: Option<WordOrder>,
    parity: Parity,
    check_parity: bool,
}

impl WordOrderOptions {
    pub fn new(options: &Options) -> Result<Self> {
        let order = options.find(WORD_ORDER)?.map(|name| match name {
            "wire" => WordOrder::Wire,
            "natural" => WordOrder::Natural,
            "dei1016" => WordOrder::Dei1016,
            "reversed" => WordOrder::Reversed,
            _ => unreachable!("{name} is not a choice of option wordOrder"),
        });
        let parity = match options.get(PARITY)? {
            "odd" => Parity::Odd,
            "even" => Parity::Even,
            "status" => Parity::Status,
            "ignore" => Parity::Ignore,
            name => unreachable!("{name} is not a choice of option parity"),
        };
        Ok(WordOrderOptions { order, parity, check_parity: options.get(CHECK_PARITY)? })
    }

    /// Returns the word format of a file that starts with the words in `sample`. It is an error if
    /// the order is unknown or the parity check fails, in which case it names `format_options`.
    pub fn resolve_format(
        &self,
        file_name: &str,
        sample: &[u32],
        format_options: &str,
    ) -> Result<WordFormat> {
        // Recorders fill idle time and unused space with zeros.
        let mut words: Vec<_> = sample.iter().copied().filter(|&word| word != 0).collect();
        let default_order = has_arinc429_suffix(file_name).then_some(WordOrder::Wire);
        let order = self.order.or(default_order).ok_or_else(|| missing_order_error(&words))?;
        let format = WordFormat { order, parity: self.parity };
        format.convert_to_wire(&mut words);
        let word_count = words.len();
        let error_count = words.iter().filter(|&&word| !self.parity.is_valid(word)).count();
        if self.check_parity
            && word_count >= MIN_SAMPLE_WORD_COUNT
            && error_count * 100 > word_count * MAX_PARITY_ERROR_PERCENT
        {
            return Err(Error::BadFile(format!(
                "{error_count} of the first {word_count} words have parity errors, so the options \
                 probably do not match the file. Check {format_options}. If the parity errors are \
                 real, set checkParity=false"
            )));
        }
        Ok(format)
    }
}

/// Returns an error that lists the most frequent labels of `words` in each bit order.
fn missing_order_error(words: &[u32]) -> Error {
    let format_labels = |order: WordOrder| {
        let (mut words, mut counts) = (words.to_vec(), [0usize; 256]);
        order.convert_to_wire(&mut words);
        words.iter().for_each(|&word| counts[usize::from(label(word))] += 1);
        let mut labels: Vec<_> = (0..256).filter(|&label| counts[label] > 0).collect();
        labels.sort_by_key(|&label| Reverse(counts[label]));
        let labels = labels.iter().take(MAX_LABELS_IN_MESSAGE).map(|label| format!("{label:03o}"));
        labels.collect::<Vec<_>>().join(", ")
    };
    let mut message = "the file is not a Chapter 10 recording, so the bit order of its labels is \
                       unknown. Set the option wordOrder"
        .to_owned();
    if !words.is_empty() {
        let [wire, natural, reversed] =
            [WordOrder::Wire, WordOrder::Natural, WordOrder::Reversed].map(format_labels);
        message += &format!(
            ". The most frequent labels are {wire} with wordOrder=wire; {natural} with \
             wordOrder=natural or dei1016; and {reversed} with wordOrder=reversed"
        );
    }
    Error::BadFile(message)
}

/// Files named `.arinc429` are in wire order by convention.
pub fn has_arinc429_suffix(file_name: &str) -> bool {
    file_name.to_ascii_lowercase().ends_with(".arinc429")
}
