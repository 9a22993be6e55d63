use std::any::Any;
use std::backtrace::{Backtrace, BacktraceStatus};
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

thread_local! {
    static LAST_PANIC: Cell<Option<Panic>> = const { Cell::new(None) };
}

/// A panic that has been caught.
pub(crate) struct Panic {
    /// One line that starts with "panicked".
    pub description: String,
    /// A line break and the backtrace if `RUST_BACKTRACE` is set. Otherwise it is empty.
    pub backtrace: String,
}

impl Panic {
    /// Returns the panic that this thread has just caught with `payload`.
    pub fn from_payload(payload: &(dyn Any + Send)) -> Self {
        // Without a host, as in a unit test, the standard hook has printed the location.
        LAST_PANIC.take().unwrap_or_else(|| {
            let message = payload.downcast_ref::<String>().map(String::as_str);
            let message = message.or(payload.downcast_ref::<&str>().copied());
            let description = format!("panicked: {}", message.unwrap_or("no message"));
            Panic { description, backtrace: String::new() }
        })
    }
}

/// Stores each panic's message, location and backtrace instead of printing them. The hook is in
/// this library's own copy of the standard library, so no other code in the process is affected.
pub(crate) fn install_hook() {
    panic::set_hook(Box::new(|info| {
        let backtrace = Backtrace::capture();
        let backtrace = match backtrace.status() {
            BacktraceStatus::Captured => format!("\nRust backtrace:\n{backtrace}"),
            _ => String::new(),
        };
        LAST_PANIC.set(Some(Panic { description: info.to_string().replace('\n', " "), backtrace }));
    }));
}

/// Runs `operation`, and returns a message for the user if it panics.
pub(crate) fn catch<T>(operation: impl FnOnce() -> T) -> Result<T, String> {
    // State that a panic leaves inconsistent is only dropped afterwards.
    panic::catch_unwind(AssertUnwindSafe(operation)).map_err(|payload| {
        let Panic { description, backtrace } = Panic::from_payload(&*payload);
        format!("The Rust decoder {description}. This is a bug in the decoder.{backtrace}")
    })
}
