//! A function that decodes values which are already stored in a table.

use serde::{Deserialize, Serialize};

use crate::{Error, OptionSpec, Options, Report, Result, Vocabulary};

/// The maximum number of fields that a function can bind.
pub(crate) const MAX_ARGUMENT_COUNT: usize = 16;

/// Decodes the fields of one stored row to any number of rows.
///
/// A format declares it in [`Format::FUNCTION`](crate::Format::FUNCTION). In Spark it takes a
/// struct and returns an array of structs. In the wheel it takes and returns Arrow tables.
///
/// ```
/// use std::sync::Arc;
///
/// use bowyer::arrow::array::{Int64Array, RecordBatch};
/// use bowyer::{Binder, Function, Options, Report, Result, Scalar, ScalarType};
///
/// /// Returns a row for each set bit of the field `mask`.
/// struct ListBits {
///     mask_index: usize,
/// }
///
/// impl Function for ListBits {
///     const NAME: &str = "list_bits";
///     const COLUMNS: &[(&str, ScalarType)] = &[("bit", ScalarType::Int64)];
///
///     fn new(_: &Options, binder: &mut Binder) -> Result<Self> {
///         Ok(ListBits { mask_index: binder.require_field("mask", &[ScalarType::Int64])? })
///     }
///
///     fn call(
///         &mut self,
///         arguments: &[Scalar],
///         _: &mut Report,
///         mut push_row: impl FnMut(&[Scalar]),
///     ) -> Result<()> {
///         if let Scalar::Int64(mask) = arguments[self.mask_index] {
///             let bits = (0..64).filter(|bit| mask >> bit & 1 == 1);
///             bits.for_each(|bit| push_row(&[Scalar::Int64(bit)]));
///         }
///         Ok(())
///     }
/// }
///
/// let input = RecordBatch::try_from_iter([("mask", Arc::new(Int64Array::from(vec![5])) as _)]);
/// let outcome = bowyer::testing::call_function::<ListBits>(&Options::default(), &input.unwrap())?;
/// assert_eq!(outcome.column::<Int64Array, _>("bit"), [Some(0), Some(2)]);
/// # Ok::<(), bowyer::Error>(())
/// ```
pub trait Function: Sized + Send + 'static {
    /// The function's name in the wheel. The format's Java class gives its name in Spark.
    const NAME: &'static str;

    /// The function's options. The host rejects any other name.
    const OPTIONS: &'static [OptionSpec] = &[];

    /// The name and type of each column of the rows that it returns.
    const COLUMNS: &'static [(&'static str, ScalarType)];

    /// Validates the options, and binds the fields that [`call`](Self::call) reads. It runs on the
    /// driver, and once in each task.
    fn new(options: &Options, binder: &mut Binder) -> Result<Self>;

    /// Decodes one stored row, and passes each resulting row to `push_row`.
    ///
    /// Spark calls it for each row, so it should not allocate. The rows must depend only on
    /// `arguments`. An error fails the query, and `report` takes only warnings.
    fn call(
        &mut self,
        arguments: &[Scalar],
        report: &mut Report,
        push_row: impl FnMut(&[Scalar]),
    ) -> Result<()>;
}

/// The type of an argument or a column of a [`Function`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
#[non_exhaustive]
pub enum ScalarType {
    /// Spark's `boolean`.
    Boolean,
    /// Spark's `int`.
    Int32,
    /// Spark's `bigint`. As an argument, it also takes `tinyint`, `smallint` and unsigned integers.
    Int64,
    /// Spark's `double`.
    Float64,
    /// Spark's `string`.
    Text,
}

/// An argument of a [`Function`], or a value of a row that it returns.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Scalar<'a> {
    /// Null, of any type.
    Null,
    /// A value of [`ScalarType::Boolean`].
    Boolean(bool),
    /// A value of [`ScalarType::Int32`].
    Int32(i32),
    /// A value of [`ScalarType::Int64`].
    Int64(i64),
    /// A value of [`ScalarType::Float64`].
    Float64(f64),
    /// A value of [`ScalarType::Text`].
    Text(&'a str),
    /// A value of [`ScalarType::Text`], as an index from [`Binder::add_constant`]. It is never an
    /// argument.
    Constant(usize),
}

/// A field of the stored rows, as a host describes it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct InputField {
    pub name: String,
    /// The host's name of the field's type, for messages.
    pub type_name: String,
    /// The types to which the host can convert the field, in order of preference.
    pub scalar_types: Vec<ScalarType>,
}

/// A field that a function has bound.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Argument {
    pub field_index: usize,
    pub scalar_type: ScalarType,
    #[serde(skip)]
    pub is_required: bool,
}

/// Binds the fields of the stored rows to the arguments of a [`Function`].
///
/// Field names are case-insensitive. The host reads only the fields that are bound, up to 16.
pub struct Binder {
    fields: Vec<InputField>,
    pub(crate) arguments: Vec<Argument>,
    pub(crate) constants: Vocabulary,
}

impl Binder {
    pub(crate) fn new(fields: Vec<InputField>) -> Self {
        Binder { fields, arguments: Vec::new(), constants: Vocabulary::default() }
    }

    /// Binds the field `name`, and returns its index in the arguments, or `None` if there is no
    /// such field. It is an error if the field has none of `types`, or if several have the name.
    pub fn find_field(&mut self, name: &str, types: &[ScalarType]) -> Result<Option<usize>> {
        let mut matches =
            self.fields.iter().enumerate().filter(|(_, f)| f.name.eq_ignore_ascii_case(name));
        let Some((field_index, field)) = matches.next() else { return Ok(None) };
        if matches.next().is_some() {
            return Err(Error::Options(format!(
                "The input has several fields named {name}. Rename or drop all but one."
            )));
        }
        let Some(&scalar_type) = field.scalar_types.iter().find(|each| types.contains(each)) else {
            let expected: Vec<_> = types.iter().map(|each| each.get_sql_name()).collect();
            return Err(Error::Options(format!(
                "Invalid type of the field {name}: {}. Cast it to {}.",
                field.type_name,
                expected.join(" or ")
            )));
        };
        let index = self.arguments.len();
        assert!(index < MAX_ARGUMENT_COUNT, "a function binds over {MAX_ARGUMENT_COUNT} fields");
        self.arguments.push(Argument { field_index, scalar_type, is_required: false });
        Ok(Some(index))
    }

    /// Like [`find_field`](Self::find_field), but an absent field is an error. If the field is null
    /// in a row, the result is null and the function is not called.
    pub fn require_field(&mut self, name: &str, types: &[ScalarType]) -> Result<usize> {
        let index = self.find_field(name, types)?.ok_or_else(|| {
            let names: Vec<_> = self.fields.iter().map(|field| field.name.as_str()).collect();
            Error::Options(format!(
                "The input has no field {name}. Its fields are [{}]. Add or rename one.",
                names.join(", ")
            ))
        })?;
        self.arguments[index].is_required = true;
        Ok(index)
    }

    /// Adds a string that many rows repeat, and returns its index for [`Scalar::Constant`]. Spark
    /// creates it once, instead of once for each row.
    pub fn add_constant(&mut self, text: &str) -> usize {
        self.constants.add(text)
    }
}

impl ScalarType {
    fn get_sql_name(self) -> &'static str {
        match self {
            ScalarType::Boolean => "boolean",
            ScalarType::Int32 => "int",
            ScalarType::Int64 => "bigint",
            ScalarType::Float64 => "double",
            ScalarType::Text => "string",
        }
    }
}

/// A [`Function`] with its type erased, for [`Format::FUNCTION`](crate::Format::FUNCTION).
#[derive(Clone, Copy)]
pub struct FunctionSpec {
    pub(crate) name: &'static str,
    pub(crate) options: &'static [OptionSpec],
    pub(crate) columns: &'static [(&'static str, ScalarType)],
    pub(crate) create: fn(&Options, &mut Binder) -> Result<Box<dyn DynFunction>>,
}

impl FunctionSpec {
    /// Returns the specification of `F`.
    pub const fn of<F: Function>() -> Self {
        FunctionSpec {
            name: F::NAME,
            options: F::OPTIONS,
            columns: F::COLUMNS,
            create: |options, binder| Ok(Box::new(F::new(options, binder)?)),
        }
    }
}

/// The part of [`Function`] that is dyn compatible.
pub(crate) trait DynFunction: Send {
    /// Calls the function, and checks each row against its columns.
    fn call_checked(
        &mut self,
        arguments: &[Scalar],
        report: &mut Report,
        push_row: &mut dyn FnMut(&[Scalar]),
    ) -> Result<()>;
}

impl<F: Function> DynFunction for F {
    fn call_checked(
        &mut self,
        arguments: &[Scalar],
        report: &mut Report,
        push_row: &mut dyn FnMut(&[Scalar]),
    ) -> Result<()> {
        self.call(arguments, report, |row| {
            let is_valid = row.len() == F::COLUMNS.len()
                && row.iter().zip(F::COLUMNS).all(|(value, column)| has_type(value, column.1));
            assert!(is_valid, "the row {row:?} does not match the columns {:?}", F::COLUMNS);
            push_row(row);
        })
    }
}

#[inline]
fn has_type(value: &Scalar, scalar_type: ScalarType) -> bool {
    matches!(
        (value, scalar_type),
        (Scalar::Null, _)
            | (Scalar::Boolean(_), ScalarType::Boolean)
            | (Scalar::Int32(_), ScalarType::Int32)
            | (Scalar::Int64(_), ScalarType::Int64)
            | (Scalar::Float64(_), ScalarType::Float64)
            | (Scalar::Text(_) | Scalar::Constant(_), ScalarType::Text)
    )
}
