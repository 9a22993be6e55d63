//! The native methods that call a format's function.
//!
//! Spark calls a function for each row. Arguments and results are therefore passed in two reused
//! buffers, and a successful call neither allocates nor calls the JVM.

use jni::EnvUnowned;
use jni::objects::{JByteArray, JByteBuffer, JObject, JObjectArray};
use jni::sys::{jint, jlong};

use super::arguments::{Handle, read_json, read_options, write_json};
use super::cells::{read_cell, write_cell};
use super::exceptions::{CallError, run_or_throw};
use crate::host::bound_function::BoundFunction;
use crate::host::messages::FunctionSignature;
use crate::host::panics;
use crate::{Format, Result, Scalar};

const ROW_COUNT_LEN: usize = size_of::<jint>();

pub(super) struct FunctionState {
    function: BoundFunction,
    /// A cell for each argument.
    arguments: Vec<u8>,
    /// The row count, and then a cell for each column of each row.
    results: Vec<u8>,
}

impl FunctionState {
    /// Returns the length of the results, or -1 if the result is null.
    fn call(&mut self) -> Result<jint> {
        let FunctionState { function, arguments, results } = self;
        let (mut remaining, mut row_count) = (&arguments[..], 0 as jint);
        results.clear();
        results.extend_from_slice(&[0; ROW_COUNT_LEN]);
        let push_row = |row: &[Scalar], _: &_| {
            row.iter().for_each(|value| write_cell(results, value));
            row_count += 1;
        };
        if !function.call(|_| read_cell(&mut remaining), push_row)? {
            return Ok(-1);
        }
        results[..ROW_COUNT_LEN].copy_from_slice(&row_count.to_ne_bytes());
        Ok(jint::try_from(results.len()).expect("the rows of one call must be under 2 GiB"))
    }
}

pub(super) extern "system" fn open_function<F: Format>(
    env: EnvUnowned,
    _: JObject,
    values: JByteArray,
    side_files: JObjectArray<JByteArray>,
    fields: JByteArray,
) -> jlong {
    run_or_throw(env, |env| {
        let spec = F::FUNCTION.expect("Java opens only a function that the format declares");
        let options = read_options(env, &values, &side_files)?;
        let function = BoundFunction::new(spec, &options, read_json(env, &fields)?)?;
        Ok(Handle::allocate(FunctionState { function, arguments: Vec::new(), results: Vec::new() }))
    })
}

pub(super) extern "system" fn get_signature<'a>(
    env: EnvUnowned<'a>,
    _: JObject,
    mut state: Handle<FunctionState>,
) -> JByteArray<'a> {
    run_or_throw(env, |env| write_json(env, FunctionSignature::of(&state.get().function)))
}

pub(super) extern "system" fn resize_argument_buffer<'a>(
    env: EnvUnowned<'a>,
    _: JObject,
    mut state: Handle<FunctionState>,
    capacity: jint,
) -> JByteBuffer<'a> {
    run_or_throw(env, |env| {
        let arguments = &mut state.get().arguments;
        arguments.resize(capacity as usize, 0);
        // SAFETY: Java uses the buffer only between calls, and not after a resize or the close.
        Ok(unsafe { env.new_direct_byte_buffer(arguments.as_mut_ptr(), arguments.len()) }?)
    })
}

pub(super) extern "system" fn get_result_buffer<'a>(
    env: EnvUnowned<'a>,
    _: JObject,
    mut state: Handle<FunctionState>,
) -> JByteBuffer<'a> {
    run_or_throw(env, |env| {
        let results = &mut state.get().results;
        // SAFETY: the vector moves only if a call fails or returns more than its length here. Java
        // discards the buffer in both cases, and at the close.
        Ok(unsafe { env.new_direct_byte_buffer(results.as_mut_ptr(), results.len()) }?)
    })
}

pub(super) extern "system" fn call_function(
    env: EnvUnowned,
    _: JObject,
    mut state: Handle<FunctionState>,
) -> jint {
    // Only a failure pays for creating an `Env`.
    match panics::catch(|| state.get().call()) {
        Ok(Ok(length)) => length,
        failure => run_or_throw(env, |_| Ok(failure.map_err(CallError::Internal)??)),
    }
}
