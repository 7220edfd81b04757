//! Codes and messages, and the wall that no panic passes.

use std::cell::RefCell;
use std::ffi::c_char;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::arguments::ZeroEnded;

/// How a call went. Later versions may add codes.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(clippy::enum_variant_names, reason = "C has no namespaces")]
pub enum EthogramCode {
    /// It did what was asked.
    EthogramOk = 0,
    /// An argument is null or out of range, or the object is in no state for the call.
    EthogramWrongArgument = 1,
    /// A handle was freed, was never made, or is of another kind of object.
    EthogramStaleHandle = 2,
    /// The object is in another call, as when a callback calls back into its own agent.
    EthogramBusy = 3,
    /// The text is not an export that this library can run.
    EthogramBadExport = 4,
    /// The game does not offer all that the export needs. The message has a line for each lack.
    EthogramMismatch = 5,
    /// There is no such behaviour, variant, variable or event.
    EthogramUnknownName = 6,
    /// A value is not of the declared type.
    EthogramWrongType = 7,
    /// The bytes are damaged, are another behaviour's, or are from a later release.
    EthogramBadSave = 8,
    /// A list has more items than there is room for.
    EthogramTooSmall = 9,
    /// A callback abandoned the call.
    EthogramAbandoned = 10,
    /// A mistake in Ethogram itself. The object can only be freed.
    EthogramInternal = 11,
}

#[derive(Clone, Debug)]
pub(crate) struct Error {
    pub code: EthogramCode,
    pub message: String,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Error>;

impl Error {
    pub fn new(code: EthogramCode, message: impl Display) -> Self {
        Self { code, message: message.to_string() }
    }

    pub fn wrong_argument(message: impl Display) -> Self {
        Self::new(EthogramCode::EthogramWrongArgument, message)
    }

    pub fn unknown_name(message: impl Display) -> Self {
        Self::new(EthogramCode::EthogramUnknownName, message)
    }

    pub fn wrong_type(message: impl Display) -> Self {
        Self::new(EthogramCode::EthogramWrongType, message)
    }

    pub fn bad_save(message: impl Display) -> Self {
        Self::new(EthogramCode::EthogramBadSave, message)
    }

    pub fn busy(what: &str) -> Self {
        let message =
            format!("The {what} is in another call, such as its own tick. Call again once that has returned.");
        Self::new(EthogramCode::EthogramBusy, message)
    }
}

thread_local! {
    static LAST_MESSAGE: RefCell<ZeroEnded> = RefCell::new(ZeroEnded::new(""));
}

pub(crate) fn catching<T>(call: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let cause =
            panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
        let message = format!("Ethogram has failed: {}. Please report this.", cause.unwrap_or("no cause is known"));
        Err(Error::new(EthogramCode::EthogramInternal, message))
    })
}

/// The body of every function that can fail.
pub(crate) fn guard(call: impl FnOnce() -> Result) -> EthogramCode {
    let Err(error) = catching(call) else { return EthogramCode::EthogramOk };
    // A call from a thread's own destructors may find the message gone.
    let _ = LAST_MESSAGE.try_with(|last| last.replace(ZeroEnded::new(&error.message)));
    error.code
}

/// Why this thread's last failed call failed, as plain sentences. It is never null.
///
/// Ownership: the library's, until the thread's next failure. Threads: each has its own.
#[unsafe(no_mangle)]
pub extern "C" fn ethogram_last_error() -> *const c_char {
    LAST_MESSAGE.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_code_and_a_message() {
        assert_eq!(guard(|| panic!("out of {}", "luck")), EthogramCode::EthogramInternal);
        let message = unsafe { crate::arguments::text(ethogram_last_error(), "message") }.unwrap();
        assert_eq!(message, "Ethogram has failed: out of luck. Please report this.");
    }
}
