use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::Relaxed};

// Disabled outside tests, because threads would contend for the counter.
static ENABLED: AtomicBool = AtomicBool::new(false);
static ALLOCATED_BYTES: AtomicI64 = AtomicI64::new(0);

/// The system allocator, with a count of allocated bytes that tests can enable.
pub struct CountingAllocator;

/// Enables counting, and returns the net number of bytes allocated since the first call.
pub(super) fn get_allocated_bytes() -> i64 {
    ENABLED.store(true, Relaxed);
    ALLOCATED_BYTES.load(Relaxed)
}

#[inline]
fn record_allocation(byte_delta: i64) {
    if ENABLED.load(Relaxed) {
        ALLOCATED_BYTES.fetch_add(byte_delta, Relaxed);
    }
}

// SAFETY: every call is forwarded unchanged to the system allocator.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record_allocation(layout.size() as i64);
        // SAFETY: the caller's contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        record_allocation(layout.size() as i64);
        // SAFETY: the caller's contract is the same.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        record_allocation(size as i64 - layout.size() as i64);
        // SAFETY: the caller's contract is the same.
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        record_allocation(-(layout.size() as i64));
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}
