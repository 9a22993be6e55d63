//! Runs a parser, and classifies how it ends.

use std::any::Any;
use std::io;
use std::panic::{self, AssertUnwindSafe};

use super::protocol::{ContractViolation, DecodeError, Ending, truncate_reason};
use super::{SequentialFormat, SequentialInput, Tables};
use crate::Error;
use crate::panics::Panic;

/// Decodes one file. If the host has stopped, it receives neither the last rows nor the result.
pub(super) fn run_parser(
    format: &impl SequentialFormat,
    input: SequentialInput,
    mut tables: Tables,
) -> Ending {
    let error = match panic::catch_unwind(AssertUnwindSafe(|| format.decode(input, &mut tables))) {
        Ok(Ok(())) => None,
        Ok(Err(ref error)) if let Some(Error::Options(message)) = error.downcast_ref() => {
            return Ending::Failed(Error::Options(message.clone()));
        }
        Ok(Err(error)) => Some(describe_error(&error)),
        Err(payload) if payload.is::<ContractViolation>() => return describe_bug(payload),
        Err(payload) => {
            let Panic { description, backtrace } = Panic::from_payload(&*payload);
            Some(format!("the parser {}{backtrace}", truncate_reason(&description)))
        }
    };
    match panic::catch_unwind(AssertUnwindSafe(|| tables.finish(error))) {
        Ok(result) => result.unwrap_or(Ending::Complete),
        Err(payload) => describe_bug(payload),
    }
}

fn describe_bug(payload: Box<dyn Any + Send>) -> Ending {
    Ending::Bug(match payload.downcast::<ContractViolation>() {
        Ok(violation) => violation.0,
        Err(payload) => Panic::from_payload(&*payload).description,
    })
}

fn describe_error(error: &DecodeError) -> String {
    let mut causes =
        std::iter::successors(Some(&**error as &dyn std::error::Error), |e| e.source());
    let is_eof = |cause: &(dyn std::error::Error + 'static)| {
        cause.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::UnexpectedEof)
    };
    match causes.any(is_eof) {
        true => "the file is truncated, or a length in it is corrupt".into(),
        false => truncate_reason(&error.to_string()),
    }
}
