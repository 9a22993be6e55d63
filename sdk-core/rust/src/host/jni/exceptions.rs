//! Converts errors and panics to Java exceptions.

use jni::errors::{Error as JniFailure, JniError};
use jni::strings::JNIString;
use jni::{Env, EnvUnowned, Outcome, jni_str};

use super::input::JavaException;
use crate::Error;
use crate::host::panics;

/// An error in a native method.
pub(super) enum CallError {
    Decoder(Error),
    Jni(JniFailure),
    /// A bug in the decoder or the SDK.
    Internal(String),
}

impl From<Error> for CallError {
    fn from(error: Error) -> Self {
        CallError::Decoder(error)
    }
}

impl From<JniFailure> for CallError {
    fn from(error: JniFailure) -> Self {
        CallError::Jni(error)
    }
}

impl From<serde_json::Error> for CallError {
    fn from(error: serde_json::Error) -> Self {
        CallError::Internal(format!("Invalid JNI message: {error}"))
    }
}

impl From<arrow_schema::ArrowError> for CallError {
    fn from(error: arrow_schema::ArrowError) -> Self {
        CallError::Internal(format!("Cannot export the decoder's schema: {error}"))
    }
}

/// Runs `operation`. If it fails, an exception is pending and the JVM ignores the return value.
pub(super) fn run_or_throw<'a, T: Default>(
    mut env: EnvUnowned<'a>,
    operation: impl FnOnce(&mut Env<'a>) -> Result<T, CallError>,
) -> T {
    let outcome = env.with_env(|env| {
        panics::catch(|| operation(env))
            .unwrap_or_else(|message| Err(CallError::Internal(message)))
            .or_else(|error| throw(env, error).map(|()| T::default()))
    });
    match outcome.into_outcome() {
        Outcome::Ok(value) => value,
        Outcome::Err(_) | Outcome::Panic(_) => T::default(),
    }
}

/// Throws the exception for `error`, unless an exception is already pending.
///
/// Only JDK classes can be found by name, because each connector's jar relocates the SDK's classes.
fn throw(env: &mut Env, error: CallError) -> jni::errors::Result<()> {
    if env.exception_check() {
        return Ok(());
    }
    let (class, message) = match error {
        CallError::Decoder(Error::Options(message)) => {
            (jni_str!("java/lang/IllegalArgumentException"), message)
        }
        CallError::Decoder(Error::BadFile(reason)) => {
            (jni_str!("java/util/zip/DataFormatException"), reason)
        }
        CallError::Decoder(Error::MissingTable(candidates)) => (
            jni_str!("java/util/NoSuchElementException"),
            serde_json::json!(candidates).to_string(),
        ),
        CallError::Decoder(Error::MissingSelection(reason)) => {
            (jni_str!("java/util/InputMismatchException"), reason)
        }
        CallError::Decoder(Error::Io(error)) => match error.downcast::<JavaException>() {
            Ok(exception) => return env.throw(&exception.0),
            Err(error) => match error.downcast::<JniFailure>() {
                Ok(error) => return throw(env, CallError::Jni(error)),
                Err(error) => (jni_str!("java/io/IOException"), error.to_string()),
            },
        },
        CallError::Decoder(error @ Error::SplitMismatch { .. }) => {
            (jni_str!("java/lang/IllegalStateException"), error.to_string())
        }
        // `ignoreCorruptFiles` suppresses exceptions, but not errors.
        CallError::Jni(JniFailure::JniCall(JniError::NoMemory)) => {
            (jni_str!("java/lang/OutOfMemoryError"), "Java heap space".into())
        }
        CallError::Jni(error) => return throw(env, CallError::Internal(error.to_string())),
        CallError::Internal(message) => (jni_str!("java/lang/IllegalStateException"), message),
    };
    env.throw_new(class, JNIString::new(message))
}
