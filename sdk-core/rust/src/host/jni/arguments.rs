//! Converts the arguments and results of the native methods.

use std::marker::PhantomData;

use jni::Env;
use jni::objects::{JByteArray, JObjectArray};
use jni::sys::jlong;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::exceptions::CallError;
use crate::host::messages::OptionValue;
use crate::{Options, SideFile};

/// The address of a `T` that Java owns.
#[repr(transparent)]
pub(super) struct Handle<T>(jlong, PhantomData<T>);

impl<T> Handle<T> {
    pub fn allocate(value: T) -> jlong {
        Box::into_raw(Box::new(value)) as jlong
    }

    pub fn get(&mut self) -> &mut T {
        // SAFETY: Java passes only open handles from `allocate`, from one thread at a time.
        unsafe { &mut *(self.0 as *mut T) }
    }

    pub fn into_inner(self) -> T {
        // SAFETY: Java does not use a handle after it has passed it to a method that consumes it.
        *unsafe { Box::from_raw(self.0 as *mut T) }
    }
}

pub(super) fn read_json<T: DeserializeOwned>(env: &Env, json: &JByteArray) -> Result<T, CallError> {
    Ok(serde_json::from_slice(&env.convert_byte_array(json)?)?)
}

pub(super) fn write_json<'a>(
    env: &mut Env<'a>,
    message: impl Serialize,
) -> Result<JByteArray<'a>, CallError> {
    Ok(env.byte_array_from_slice(&serde_json::to_vec(&message)?)?)
}

/// Reads a list of [`OptionValue`]s. `side_files` has each side file's content at the same index.
pub(super) fn read_options(
    env: &mut Env,
    values: &JByteArray,
    side_files: &JObjectArray<JByteArray>,
) -> Result<Options, CallError> {
    let values: Vec<OptionValue> = read_json(env, values)?;
    let mut options = Options::default();
    for (index, OptionValue { name, value }) in values.into_iter().enumerate() {
        let content = env.with_local_frame(1, |env| {
            let content = side_files.get_element(env, index)?;
            (!content.is_null()).then(|| env.convert_byte_array(content)).transpose()
        })?;
        options = match content {
            Some(content) => options.with_side_file(&name, SideFile { path: value, content }),
            None => options.with(&name, &value),
        };
    }
    Ok(options)
}
