use std::collections::BTreeMap;

use crate::{Error, Result};

/// Declares an option whose value has the type `T`.
///
/// Names, and the values of flags and choices, are case-insensitive.
///
/// ```
/// use bowyer::{Opt, Options};
///
/// const GAIN: Opt<i64> = Opt::integer("gain", "Multiplies each sample.", 1, 64).default("1");
///
/// assert_eq!(Options::default().get(GAIN)?, 1);
/// assert_eq!(Options::default().with("Gain", "8").get(GAIN)?, 8);
/// assert!(Options::default().with("gain", "99").get(GAIN).is_err());
/// # Ok::<(), bowyer::Error>(())
/// ```
pub struct Opt<T> {
    pub(crate) spec: OptionSpec,
    parse: fn(OptionKind, &RawValue) -> Option<T>,
}

/// An option with its type erased, for a format's `OPTIONS`. See [`Opt::spec`].
#[derive(Clone, Copy, Debug)]
pub struct OptionSpec {
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
    pub(crate) default: Option<&'static str>,
    pub(crate) kind: OptionKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum OptionKind {
    Text,
    Integer(i64, i64),
    Number,
    Choice(&'static [&'static str]),
    SideFile,
}

/// A small file whose path is an option's value. The driver reads it and sends its bytes to the tasks.
#[derive(Clone, Debug)]
pub struct SideFile {
    /// The path as the user gave it, for messages.
    pub path: String,
    /// The whole file.
    pub content: Vec<u8>,
}

#[derive(Clone, Debug)]
struct RawValue {
    text: String,
    content: Option<Vec<u8>>,
}

/// The options that a user set.
#[derive(Clone, Debug, Default)]
pub struct Options(BTreeMap<String, RawValue>);

impl OptionKind {
    /// Describes the valid values, to complete the sentence "It takes ...".
    pub(crate) fn describe_values(self) -> String {
        match self {
            OptionKind::Text => "text".into(),
            OptionKind::Integer(min, max) => format!("a whole number from {min} to {max}"),
            OptionKind::Number => "a number".into(),
            OptionKind::Choice([first, second]) => format!("{first} or {second}"),
            OptionKind::Choice(choices) => format!("one of {}", choices.join(", ")),
            OptionKind::SideFile => "the path of a file".into(),
        }
    }

    fn match_choice(self, raw: &RawValue) -> Option<&'static str> {
        let OptionKind::Choice(choices) = self else { return None };
        choices.iter().copied().find(|choice| choice.eq_ignore_ascii_case(raw.text.trim()))
    }
}

impl<T> Opt<T> {
    const fn new(
        name: &'static str,
        description: &'static str,
        kind: OptionKind,
        parse: fn(OptionKind, &RawValue) -> Option<T>,
    ) -> Self {
        Opt { spec: OptionSpec { name, description, default: None, kind }, parse }
    }

    /// Returns this option with a default, written as a user would write it.
    ///
    /// # Panics
    /// If the option is a side file. In a `const`, that is a compile error.
    ///
    /// ```compile_fail,E0080
    /// const ICD: bowyer::Opt<bowyer::SideFile> = bowyer::Opt::side_file("icd", "").default("a.csv");
    /// ICD.spec();
    /// ```
    pub const fn default(mut self, value: &'static str) -> Self {
        assert!(
            !matches!(self.spec.kind, OptionKind::SideFile),
            "a side file option cannot have a default"
        );
        self.spec.default = Some(value);
        self
    }

    /// Returns the entry for a format's `OPTIONS`.
    pub const fn spec(self) -> OptionSpec {
        self.spec
    }
}

impl Opt<String> {
    /// Declares an option that takes any text.
    pub const fn text(name: &'static str, description: &'static str) -> Self {
        Opt::new(name, description, OptionKind::Text, |_, raw| Some(raw.text.clone()))
    }
}

impl Opt<bool> {
    /// Declares an option that is `true` or, by default, `false`.
    pub const fn flag(name: &'static str, description: &'static str) -> Self {
        let kind = OptionKind::Choice(&["true", "false"]);
        Opt::new(name, description, kind, |kind, raw| Some(kind.match_choice(raw)? == "true"))
            .default("false")
    }
}

impl Opt<i64> {
    /// Declares an option that takes an integer from `min` to `max`.
    pub const fn integer(
        name: &'static str,
        description: &'static str,
        min: i64,
        max: i64,
    ) -> Self {
        Opt::new(name, description, OptionKind::Integer(min, max), |kind, raw| {
            let OptionKind::Integer(min, max) = kind else { return None };
            raw.text.trim().parse().ok().filter(|value| (min..=max).contains(value))
        })
    }
}

impl Opt<f64> {
    /// Declares an option that takes a finite number.
    pub const fn number(name: &'static str, description: &'static str) -> Self {
        Opt::new(name, description, OptionKind::Number, |_, raw| {
            raw.text.trim().parse().ok().filter(|value: &f64| value.is_finite())
        })
    }
}

impl Opt<&'static str> {
    /// Declares an option that takes one of `choices`. The value has the letter case of `choices`.
    pub const fn choice(
        name: &'static str,
        description: &'static str,
        choices: &'static [&'static str],
    ) -> Self {
        Opt::new(name, description, OptionKind::Choice(choices), OptionKind::match_choice)
    }
}

impl Opt<SideFile> {
    /// Declares an option that takes the path of a file of up to 16 MiB, on any supported storage.
    pub const fn side_file(name: &'static str, description: &'static str) -> Self {
        Opt::new(name, description, OptionKind::SideFile, |_, raw| {
            Some(SideFile { path: raw.text.clone(), content: raw.content.clone()? })
        })
    }
}

impl Options {
    /// Returns these options with `name` set to `value`.
    pub fn with(self, name: &str, value: &str) -> Self {
        self.insert(name, RawValue { text: value.into(), content: None })
    }

    /// Returns these options with `name` set to a side file.
    pub fn with_side_file(self, name: &str, file: SideFile) -> Self {
        self.insert(name, RawValue { text: file.path, content: Some(file.content) })
    }

    fn insert(mut self, name: &str, raw: RawValue) -> Self {
        self.0.insert(name.to_ascii_lowercase(), raw);
        self
    }

    /// Returns an option's value, or its default if it is not set. An invalid value is an error.
    pub fn find<T>(&self, option: Opt<T>) -> Result<Option<T>> {
        let OptionSpec { name, default, kind, .. } = option.spec;
        let default = default.map(|text| RawValue { text: text.into(), content: None });
        let Some(raw) = self.0.get(&name.to_ascii_lowercase()).or(default.as_ref()) else {
            return Ok(None);
        };
        (option.parse)(kind, raw).map(Some).ok_or_else(|| {
            let (text, expected) = (&raw.text, kind.describe_values());
            Error::Options(format!("Option {name} is '{text}'. It takes {expected}."))
        })
    }

    /// Returns the value of an option that has a default or is required.
    pub fn get<T>(&self, option: Opt<T>) -> Result<T> {
        let OptionSpec { name, kind, .. } = option.spec;
        self.find(option)?.ok_or_else(|| {
            Error::Options(format!(
                "Option {name} is required. It takes {}.",
                kind.describe_values()
            ))
        })
    }
}
