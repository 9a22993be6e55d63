//! The native methods of `dev.bowyer.parquet.internal.NativeWriter`, which documents them.

mod properties;
mod writer;

use std::error::Error;

use arrow_array::ffi::FFI_ArrowArray;
use arrow_schema::Schema;
use arrow_schema::ffi::FFI_ArrowSchema;
use jni::errors::ThrowRuntimeExAndDefault;
use jni::objects::{JByteBuffer, JClass, JString};
use jni::strings::JNIString;
use jni::sys::{jint, jlong};
use jni::{Env, EnvUnowned, jni_str};

use writer::Writer;

/// The address of a `Writer`. Java uses it from one thread at a time, and closes it once.
#[repr(transparent)]
struct Handle(*mut Writer);

impl Handle {
    fn get_writer(&mut self) -> &mut Writer {
        // SAFETY: Java passes only open handles.
        unsafe { &mut *self.0 }
    }
}

/// Runs `operation`, and throws its error or panic as a `RuntimeException`.
fn run_or_throw<'a, T: Default>(
    mut env: EnvUnowned<'a>,
    operation: impl FnOnce(&mut Env<'a>) -> Result<T, Box<dyn Error>>,
) -> T {
    let outcome = env.with_env(|env| {
        operation(env).or_else(|error| {
            let message = JNIString::new(format!("Cannot encode Parquet: {error}"));
            env.throw_new(jni_str!("java/lang/RuntimeException"), message).map(|()| T::default())
        })
    });
    outcome.resolve::<ThrowRuntimeExAndDefault>()
}

#[unsafe(export_name = "Java_dev_bowyer_parquet_internal_NativeWriter_open")]
extern "system" fn open(
    env: EnvUnowned,
    _: JClass,
    schema_address: jlong,
    compression: JString,
) -> jlong {
    run_or_throw(env, |env| {
        // SAFETY: Java passes the address of an exported `ArrowSchema`, which is moved out.
        let schema = unsafe { FFI_ArrowSchema::from_raw(schema_address as _) };
        let compression = compression.try_to_string(env)?.parse()?;
        let writer = Writer::new(Schema::try_from(&schema)?, compression)?;
        Ok(Box::into_raw(Box::new(writer)) as jlong)
    })
}

#[unsafe(export_name = "Java_dev_bowyer_parquet_internal_NativeWriter_writeBatch")]
extern "system" fn write_batch(
    env: EnvUnowned,
    _: JClass,
    mut handle: Handle,
    arrays_address: jlong,
    row_count: jint,
) {
    run_or_throw(env, |_| {
        let writer = handle.get_writer();
        let first = arrays_address as *mut FFI_ArrowArray;
        // SAFETY: Java passes consecutive exported arrays, one for each column and of its type.
        unsafe {
            let arrays = (0..writer.get_column_count())
                .map(|index| FFI_ArrowArray::from_raw(first.add(index)));
            Ok(writer.write_batch(arrays.collect(), row_count as usize)?)
        }
    })
}

#[unsafe(export_name = "Java_dev_bowyer_parquet_internal_NativeWriter_getBufferedBytes")]
extern "system" fn get_buffered_bytes(env: EnvUnowned, _: JClass, mut handle: Handle) -> jlong {
    run_or_throw(env, |_| Ok(handle.get_writer().get_buffered_bytes() as jlong))
}

#[unsafe(export_name = "Java_dev_bowyer_parquet_internal_NativeWriter_finishRowGroup")]
extern "system" fn finish_row_group(env: EnvUnowned, _: JClass, mut handle: Handle) {
    run_or_throw(env, |_| Ok(handle.get_writer().finish_row_group()?))
}

#[unsafe(export_name = "Java_dev_bowyer_parquet_internal_NativeWriter_finishFile")]
extern "system" fn finish_file(env: EnvUnowned, _: JClass, mut handle: Handle) {
    run_or_throw(env, |_| Ok(handle.get_writer().finish_file()?))
}

#[unsafe(export_name = "Java_dev_bowyer_parquet_internal_NativeWriter_takeOutput")]
extern "system" fn take_output<'a>(
    env: EnvUnowned<'a>,
    _: JClass,
    mut handle: Handle,
) -> JByteBuffer<'a> {
    run_or_throw(env, |env| match handle.get_writer().take_output() {
        [] => Ok(JByteBuffer::default()),
        // SAFETY: Java reads the buffer before its next call with this handle.
        bytes => Ok(unsafe { env.new_direct_byte_buffer(bytes.as_mut_ptr(), bytes.len()) }?),
    })
}

#[unsafe(export_name = "Java_dev_bowyer_parquet_internal_NativeWriter_close")]
extern "system" fn close(env: EnvUnowned, _: JClass, handle: Handle) {
    run_or_throw(env, |_| {
        // SAFETY: the handle is from `open`, and Java does not use it again.
        drop(unsafe { Box::from_raw(handle.0) });
        Ok(())
    })
}
