//! Room for arguments and results.

use std::alloc::{Layout, alloc_zeroed, dealloc};
use std::ptr::null_mut;

/// No type of the C interface needs more.
const ALIGNMENT: usize = 8;

fn layout(bytes: usize) -> Option<Layout> {
    Layout::from_size_align(bytes.max(1), ALIGNMENT).ok()
}

/// The bytes are zero. It is null if there is no room.
#[unsafe(no_mangle)]
extern "C" fn web_allocate(bytes: usize) -> *mut u8 {
    // SAFETY: the layout is never empty.
    layout(bytes).map_or(null_mut(), |layout| unsafe { alloc_zeroed(layout) })
}

/// The block must be one that was allocated with that size.
#[unsafe(no_mangle)]
unsafe extern "C" fn web_free(block: *mut u8, bytes: usize) {
    if let Some(layout) = layout(bytes) {
        unsafe { dealloc(block, layout) };
    }
}
