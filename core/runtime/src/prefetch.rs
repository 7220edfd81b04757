//! Asking the processor for memory before it is needed.
//!
//! A large crowd does not fit the caches, and those who are due lie far apart. Without this, a turn mostly waits.

const CACHE_LINE: usize = 64;
/// Of a large agent, a tick touches only a little.
const MOST_BYTES: usize = 1024;

/// It has no effect but on speed.
#[inline(always)]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    let bytes = size_of_val(value).min(MOST_BYTES);
    (0..bytes).step_by(CACHE_LINE).for_each(|offset| prefetch_line(start.wrapping_add(offset)));
    if align_of_val(value) < CACHE_LINE {
        prefetch_line(start.wrapping_add(bytes.saturating_sub(1)));
    }
}

#[inline(always)]
#[allow(unsafe_code, unused_variables, reason = "stable Rust has no safe prefetch")]
fn prefetch_line(address: *const u8) {
    // SAFETY: every x86-64 has the instruction, and it neither faults nor reads anything that a program can see.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
}
