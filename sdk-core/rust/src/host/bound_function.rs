//! Runs a format's [`Function`](crate::Function) for a host.

use crate::function::{Argument, DynFunction, InputField, MAX_ARGUMENT_COUNT};
use crate::{Binder, FunctionSpec, Options, Report, Result, Scalar, Vocabulary};

/// Further distinct warnings are discarded, which bounds memory and the log.
const MAX_WARNING_COUNT: usize = 100;

/// A function with its options applied and its fields bound.
pub(crate) struct BoundFunction {
    pub spec: FunctionSpec,
    pub arguments: Vec<Argument>,
    pub constants: Vocabulary,
    /// It retains the logged warnings, so that each is logged once.
    pub report: Report,
    function: Box<dyn DynFunction>,
}

impl BoundFunction {
    pub fn new(spec: FunctionSpec, options: &Options, fields: Vec<InputField>) -> Result<Self> {
        let mut binder = Binder::new(fields);
        let function = (spec.create)(options, &mut binder)?;
        let Binder { arguments, constants, .. } = binder;
        let report = Report::new(&[], usize::MAX);
        Ok(BoundFunction { spec, arguments, constants, report, function })
    }

    /// Calls the function with the results of `get_argument` for each argument index in order.
    /// Returns `false` if the result is null.
    #[inline]
    pub fn call<'a>(
        &mut self,
        mut get_argument: impl FnMut(usize) -> Result<Scalar<'a>>,
        mut push_row: impl FnMut(&[Scalar], &Vocabulary),
    ) -> Result<bool> {
        let mut values = [Scalar::Null; MAX_ARGUMENT_COUNT];
        for (index, (value, argument)) in values.iter_mut().zip(&self.arguments).enumerate() {
            *value = get_argument(index)?;
            if argument.is_required && matches!(value, Scalar::Null) {
                return Ok(false);
            }
        }
        let (values, logged_count) = (&values[..self.arguments.len()], self.report.warnings.len());
        let mut push_row = |row: &[Scalar]| push_row(row, &self.constants);
        let result = self.function.call_checked(values, &mut self.report, &mut push_row);
        if self.report.warnings.len() > logged_count {
            self.log_warnings(logged_count);
        }
        result.map(|()| true)
    }

    #[cold]
    fn log_warnings(&mut self, logged_count: usize) {
        self.report.warnings.truncate(MAX_WARNING_COUNT);
        for warning in &self.report.warnings[logged_count..] {
            log::warn!(target: self.spec.name, "{warning}");
        }
    }
}
