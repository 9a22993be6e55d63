//! The binding for the JVM: the native methods of `dev.bowyer.sdk.internal.jni.JniBridge`, which
//! `Bridge.java` documents.
//!
//! A handle is the address of a `Box`. Java uses each handle from one thread at a time, and closes
//! it once.

mod arguments;
mod cells;
mod exceptions;
mod export;
mod function;
mod input;

use std::ffi::c_void;

use arrow_schema::ffi::FFI_ArrowSchema;
use arrow_schema::{Schema, SchemaRef};
use jni::objects::{JByteArray, JClass, JObject, JObjectArray, JThread};
use jni::strings::JNIString;
use jni::sys::{JNI_ERR, JNI_VERSION_1_8, jboolean, jint, jlong};
use jni::{Env, EnvUnowned, JavaVM, NativeMethod, jni_sig, jni_str};

use super::messages::{
    Declarations, DecoderProperties, FileDescription, ReportUpdate, ScanDescription,
};
use super::normalize::normalize_schema;
use super::{Decoder, OpenFile, Scan, allocator, logging, panics};
use crate::format::TABLE_NAME_KEY;
use crate::{File, Format};
use arguments::{Handle, read_json, read_options, write_json};
use exceptions::{CallError, run_or_throw};
use export::ExportedBatch;
use function::FunctionState;
use input::{InputGuard, JavaInput};

/// Changes with any signature or message of this binding. `BridgeLoader.ABI_VERSION` must match.
const ABI_VERSION: jint = 6;

/// The argument of `JNI_OnLoad`. Only the JVM can create one.
#[repr(transparent)]
pub struct RawJavaVm(*mut jni::sys::JavaVM);

/// Registers this library's functions with the class that is loading it.
///
/// No function is exported under a Java symbol name, so the JVM cannot confuse two libraries.
pub fn on_load<F: Format>(vm: RawJavaVm) -> jint {
    panics::install_hook();
    // SAFETY: the JVM passed this pointer.
    let vm = unsafe { JavaVM::from_raw(vm.0) };
    let result = vm.with_local_frame(8, register_methods::<F>);
    if result.is_ok() { JNI_VERSION_1_8 } else { JNI_ERR }
}

fn register_methods<F: Format>(env: &mut Env) -> jni::errors::Result<()> {
    // While the SDK loads a library, the context class loader is a `BridgeLoader`. Its method
    // `bridge` has the same signature in every version, so that a mismatch can be reported.
    let loader = JThread::current_thread(env)?.get_context_class_loader(env)?;
    let (name, signature) = (jni_str!("bridge"), jni_sig!("(I)Ljava/lang/Class;"));
    let class = env.call_method(loader, name, signature, &[ABI_VERSION.into()])?.l()?;
    let class = env.cast_local::<JClass>(class)?;
    let methods = [
        ("getDeclarations", "()[B", get_declarations::<F> as *mut c_void),
        ("recognizesFile", "([B[B)Z", recognizes_file::<F> as _),
        ("getAllocatedBytes", "()J", get_allocated_bytes as _),
        ("setLogLevel", "(I)V", set_log_level as _),
        ("drainLog", "()[B", drain_log as _),
        ("openDecoder", "([B[[B)J", open_decoder::<F> as _),
        ("getProperties", "(J)[B", get_properties as _),
        ("acceptsFilter", "(J[B)Z", accepts_filter as _),
        ("exportSchema", "(JJ)Z", export_schema as _),
        ("closeDecoder", "(J)V", close::<Decoder> as _),
        ("openFile", "(JLjava/lang/Object;[B)J", open_file as _),
        ("exportFileSchema", "(JJ)V", export_file_schema as _),
        ("closeFile", "(J)V", close::<FileState> as _),
        ("openScan", "(JJ[B)J", open_scan as _),
        ("openTables", "(JLjava/lang/Object;[BII)J", open_tables as _),
        ("nextBatch", "(J)I", next_batch as _),
        ("getBatchAddress", "(J)J", get_batch_address as _),
        ("getTableName", "(J)[B", get_table_name as _),
        ("exportBatchSchema", "(JJ)V", export_batch_schema as _),
        ("hasDamageOrWarnings", "(J)Z", has_damage_or_warnings as _),
        ("drainReport", "(J)[B", drain_report as _),
        ("closeScan", "(J)V", close::<ScanState> as _),
        ("openFunction", "([B[[B[B)J", function::open_function::<F> as _),
        ("getSignature", "(J)[B", function::get_signature as _),
        (
            "resizeArgumentBuffer",
            "(JI)Ljava/nio/ByteBuffer;",
            function::resize_argument_buffer as _,
        ),
        ("callFunction", "(J)I", function::call_function as _),
        ("getResultBuffer", "(J)Ljava/nio/ByteBuffer;", function::get_result_buffer as _),
        ("closeFunction", "(J)V", close::<FunctionState> as _),
    ];
    methods.into_iter().try_for_each(|(name, signature, function)| {
        let (name, signature) = (JNIString::new(name), JNIString::new(signature));
        // SAFETY: each function takes the receiver and the parameters of its signature.
        unsafe {
            let method = NativeMethod::from_raw_parts(&name, &signature, function);
            env.register_native_methods(&class, &[method])
        }
    })
}

struct FileState {
    file: OpenFile,
    input_guard: InputGuard,
}

struct ScanState {
    scan: Scan,
    /// The batch that Java is reading.
    batch: ExportedBatch,
    batch_schema: Option<SchemaRef>,
    /// Dropped last, so that a reader can still use its file while it is dropped.
    _input_guard: InputGuard,
}

impl ScanState {
    fn allocate(scan: Scan, _input_guard: InputGuard) -> jlong {
        let batch = ExportedBatch::default();
        Handle::allocate(ScanState { scan, batch, batch_schema: None, _input_guard })
    }

    fn get_batch_schema(&self) -> &Schema {
        self.batch_schema.as_ref().expect("nextBatch must have returned a batch")
    }
}

/// The address of an `ArrowSchema` that Java has allocated and will release.
#[repr(transparent)]
struct SchemaAddress(jlong);

impl SchemaAddress {
    fn write(self, schema: &Schema) -> Result<(), CallError> {
        let exported = FFI_ArrowSchema::try_from(normalize_schema(schema))?;
        // SAFETY: Java passes the address of an `ArrowSchema`, and takes ownership of its content.
        unsafe { (self.0 as *mut FFI_ArrowSchema).write_unaligned(exported) };
        Ok(())
    }
}

extern "system" fn close<T>(env: EnvUnowned, _: JObject, handle: Handle<T>) {
    run_or_throw(env, |_| {
        drop(handle.into_inner());
        Ok(())
    })
}

extern "system" fn get_declarations<'a, F: Format>(
    env: EnvUnowned<'a>,
    _: JObject,
) -> JByteArray<'a> {
    run_or_throw(env, |env| write_json(env, Declarations::of::<F>()))
}

extern "system" fn recognizes_file<F: Format>(
    env: EnvUnowned,
    _: JObject,
    name: JByteArray,
    head: JByteArray,
) -> jboolean {
    run_or_throw(env, |env| {
        Ok(F::recognises(&read_json::<String>(env, &name)?, &env.convert_byte_array(head)?))
    })
}

extern "system" fn get_allocated_bytes(_: EnvUnowned, _: JObject) -> jlong {
    allocator::get_allocated_bytes()
}

extern "system" fn set_log_level(_: EnvUnowned, _: JObject, level: jint) {
    logging::set_max_level(level as usize);
}

extern "system" fn drain_log<'a>(env: EnvUnowned<'a>, _: JObject) -> JByteArray<'a> {
    run_or_throw(env, |env| match logging::drain_records() {
        records if records.is_empty() => Ok(JByteArray::default()),
        records => write_json(env, records),
    })
}

extern "system" fn open_decoder<F: Format>(
    env: EnvUnowned,
    _: JObject,
    values: JByteArray,
    side_files: JObjectArray<JByteArray>,
) -> jlong {
    run_or_throw(env, |env| {
        let options = read_options(env, &values, &side_files)?;
        Ok(Handle::allocate(Decoder::new::<F>(&options)?))
    })
}

extern "system" fn get_properties<'a>(
    env: EnvUnowned<'a>,
    _: JObject,
    mut decoder: Handle<Decoder>,
) -> JByteArray<'a> {
    run_or_throw(env, |env| write_json(env, DecoderProperties::of(decoder.get())))
}

extern "system" fn accepts_filter(
    env: EnvUnowned,
    _: JObject,
    mut decoder: Handle<Decoder>,
    column: JByteArray,
) -> jboolean {
    run_or_throw(env, |env| Ok(decoder.get().accepts_filter(&read_json::<String>(env, &column)?)))
}

extern "system" fn export_schema(
    env: EnvUnowned,
    _: JObject,
    mut decoder: Handle<Decoder>,
    target: SchemaAddress,
) -> jboolean {
    run_or_throw(env, |_| {
        let Some(schema) = decoder.get().schema() else { return Ok(false) };
        target.write(schema)?;
        Ok(true)
    })
}

fn create_file(
    env: &mut Env,
    input: &JObject,
    description: &JByteArray,
) -> Result<(File, InputGuard), CallError> {
    let FileDescription { path, name } = read_json(env, description)?;
    let (input, input_guard) = JavaInput::new(env, input)?;
    Ok((File::new(&path, &name, input), input_guard))
}

extern "system" fn open_file(
    env: EnvUnowned,
    _: JObject,
    mut decoder: Handle<Decoder>,
    input: JObject,
    description: JByteArray,
) -> jlong {
    run_or_throw(env, |env| {
        let (file, input_guard) = create_file(env, &input, &description)?;
        let file = decoder.get().open_file(file)?;
        Ok(Handle::allocate(FileState { file, input_guard }))
    })
}

extern "system" fn export_file_schema(
    env: EnvUnowned,
    _: JObject,
    mut file: Handle<FileState>,
    target: SchemaAddress,
) {
    run_or_throw(env, |_| target.write(file.get().file.schema()))
}

extern "system" fn open_scan(
    env: EnvUnowned,
    _: JObject,
    mut decoder: Handle<Decoder>,
    file: Handle<FileState>,
    description: JByteArray,
) -> jlong {
    run_or_throw(env, |env| {
        let FileState { file, input_guard } = file.into_inner();
        let description: ScanDescription = read_json(env, &description)?;
        let scan = decoder.get().open_scan(file, description.into())?;
        Ok(ScanState::allocate(scan, input_guard))
    })
}

extern "system" fn open_tables(
    env: EnvUnowned,
    _: JObject,
    mut decoder: Handle<Decoder>,
    input: JObject,
    description: JByteArray,
    batch_size: jint,
    max_pending_count: jint,
) -> jlong {
    run_or_throw(env, |env| {
        let (file, input_guard) = create_file(env, &input, &description)?;
        let scan =
            decoder.get().open_tables(file, batch_size as usize, max_pending_count as usize)?;
        Ok(ScanState::allocate(scan, input_guard))
    })
}

extern "system" fn next_batch(env: EnvUnowned, _: JObject, mut scan: Handle<ScanState>) -> jint {
    run_or_throw(env, |_| {
        let state = scan.get();
        // Freeing first lets the next batch reuse the memory while it is still in the CPU cache.
        state.batch.release_columns();
        let Some(batch) = state.scan.next_encoded_batch()? else { return Ok(-1) };
        state.batch.replace(&batch);
        state.batch_schema = Some(batch.schema());
        Ok(jint::try_from(batch.num_rows()).expect("a batch must have fewer than 2^31 rows"))
    })
}

extern "system" fn get_batch_address(
    _: EnvUnowned,
    _: JObject,
    mut scan: Handle<ScanState>,
) -> jlong {
    scan.get().batch.address()
}

extern "system" fn get_table_name<'a>(
    env: EnvUnowned<'a>,
    _: JObject,
    mut scan: Handle<ScanState>,
) -> JByteArray<'a> {
    run_or_throw(env, |env| match scan.get().get_batch_schema().metadata().get(TABLE_NAME_KEY) {
        Some(name) => write_json(env, name),
        None => Ok(JByteArray::default()),
    })
}

extern "system" fn export_batch_schema(
    env: EnvUnowned,
    _: JObject,
    mut scan: Handle<ScanState>,
    target: SchemaAddress,
) {
    run_or_throw(env, |_| target.write(scan.get().get_batch_schema()))
}

extern "system" fn has_damage_or_warnings(
    _: EnvUnowned,
    _: JObject,
    mut scan: Handle<ScanState>,
) -> jboolean {
    let report = &scan.get().scan.report;
    !report.damage.is_empty() || !report.warnings.is_empty()
}

extern "system" fn drain_report<'a>(
    env: EnvUnowned<'a>,
    _: JObject,
    mut scan: Handle<ScanState>,
) -> JByteArray<'a> {
    run_or_throw(env, |env| write_json(env, ReportUpdate::drain(&mut scan.get().scan.report)))
}
