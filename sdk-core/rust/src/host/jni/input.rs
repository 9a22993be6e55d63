//! Reads a file through `dev.bowyer.sdk.Input`.

use std::sync::{Arc, PoisonError, RwLock};
use std::{fmt, io};

use jni::errors::Error::CaughtJavaException;
use jni::objects::{Global, JMethodID, JObject, JThrowable, JValue};
use jni::signature::{Primitive, ReturnType};
use jni::{Env, JavaVM, jni_sig, jni_str};

use crate::Input;

/// The capacity of a `ByteBuffer` is less than 2 GiB.
const MAX_READ_LEN: usize = 1 << 30;

/// The Java object, or `None` after the [`InputGuard`] is dropped. Each call holds the read lock.
type SharedObject = Arc<RwLock<Option<Global<JObject<'static>>>>>;

/// An [`Input`] that any thread can read.
pub(super) struct JavaInput {
    vm: JavaVM,
    object: SharedObject,
    /// Cached, because a method lookup takes longer than a small read.
    read_method: JMethodID,
}

/// When dropped, waits for the reads in progress and makes every later read fail.
///
/// A decoder's thread may keep a [`File`](crate::File) after its scan is closed. By then Java has
/// closed the input, and may be using its buffers for another file.
pub(super) struct InputGuard(SharedObject);

impl Drop for InputGuard {
    fn drop(&mut self) {
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

/// An exception that the input threw. It passes through the decoder as an I/O error and is rethrown.
#[derive(Debug)]
pub(super) struct JavaException(pub Global<JThrowable<'static>>);

impl fmt::Display for JavaException {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the file system threw an exception")
    }
}

impl std::error::Error for JavaException {}

impl JavaInput {
    pub fn new(env: &mut Env, input: &JObject) -> jni::errors::Result<(Self, InputGuard)> {
        let class = env.get_object_class(input)?;
        let read_method =
            env.get_method_id(class, jni_str!("read"), jni_sig!("(JLjava/nio/ByteBuffer;)I"))?;
        let object = Arc::new(RwLock::new(Some(env.new_global_ref(input)?)));
        let guard = InputGuard(object.clone());
        Ok((JavaInput { vm: env.get_java_vm()?, object, read_method }, guard))
    }

    fn call_java<T>(
        &self,
        call: impl FnOnce(&mut Env, &JObject) -> jni::errors::Result<T>,
    ) -> io::Result<T> {
        let object = self.object.read().unwrap_or_else(PoisonError::into_inner);
        let Some(object) = &*object else {
            return Err(io::Error::other("Cannot read a file after its reader is closed."));
        };
        // A decoder's thread is detached after each call. If it stayed attached, as the thread of a
        // pool would, it would keep the JVM from exiting.
        let result = self.vm.attach_current_thread_for_scope(|env| call(env, object));
        result.map_err(|error| match error {
            CaughtJavaException { exception, .. } if !exception.is_null() => {
                io::Error::other(JavaException(exception))
            }
            error => io::Error::other(error),
        })
    }
}

impl Input for JavaInput {
    fn length(&self) -> io::Result<u64> {
        self.call_java(|env, object| {
            Ok(env.call_method(object, jni_str!("length"), jni_sig!("()J"), &[])?.j()? as u64)
        })
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let Ok(offset) = i64::try_from(offset) else { return Ok(0) };
        let mut total = 0;
        for chunk in buffer.chunks_mut(MAX_READ_LEN) {
            total += self.call_java(|env, object| {
                // SAFETY: `chunk` outlives the call, and the input keeps no reference to the buffer.
                let target =
                    unsafe { env.new_direct_byte_buffer(chunk.as_mut_ptr(), chunk.len())? };
                let arguments = [JValue::Long(offset + total as i64), JValue::Object(&target)];
                let arguments = arguments.map(|argument| argument.as_jni());
                let int = ReturnType::Primitive(Primitive::Int);
                // SAFETY: the method belongs to the object's class, and has these types.
                unsafe { env.call_method_unchecked(object, self.read_method, int, &arguments) }?.i()
            })? as usize;
        }
        Ok(total)
    }
}
