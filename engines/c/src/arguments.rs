//! Reading and writing through the caller's pointers, which is what needs `unsafe`.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::time::Duration;

use crate::error::{Error, EthogramCode, Result};

pub(crate) fn given<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| Error::wrong_argument(format!("`{name}` is null.")))
}

/// The pointer must be null, or end in a zero.
pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    let text = unsafe { CStr::from_ptr(given(pointer.as_ref().and(Some(pointer)), name)?) };
    text.to_str().map_err(|error| Error::wrong_argument(format!("`{name}` is not UTF-8: {error}.")))
}

/// The same, where null is blank.
pub(crate) unsafe fn optional_text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    if pointer.is_null() { Ok("") } else { unsafe { text(pointer, name) } }
}

fn check_list<T>(pointer: *const T, count: usize, name: &str) -> Result {
    given((!pointer.is_null()).then_some(()), name)?;
    if pointer.is_aligned() && count <= isize::MAX as usize / size_of::<T>() {
        return Ok(());
    }
    Err(Error::wrong_argument(format!("`{name}` is misaligned, or cannot have {count} items.")))
}

/// The pointer must be null, or valid for so many items.
pub(crate) unsafe fn items<'a, T>(pointer: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_list(pointer, count, name)?;
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

/// The caller's room for a list.
pub(crate) struct Room<'a, T> {
    places: &'a mut [MaybeUninit<T>],
    count: &'a mut MaybeUninit<usize>,
}

impl<'a, T: Copy> Room<'a, T> {
    /// The pointer must be null, or valid for so many items.
    pub unsafe fn new(list: *mut T, room: usize, count: Option<&'a mut MaybeUninit<usize>>) -> Result<Self> {
        let count = given(count, "count")?;
        if room == 0 {
            return Ok(Self { places: &mut [], count });
        }
        check_list(list, room, "the list")?;
        Ok(Self { places: unsafe { std::slice::from_raw_parts_mut(list.cast(), room) }, count })
    }

    pub fn fill(self, items: &[T]) -> Result {
        self.count.write(items.len());
        if items.len() > self.places.len() {
            let message = format!("There are {} items, and room for {}.", items.len(), self.places.len());
            return Err(Error::new(EthogramCode::EthogramTooSmall, message));
        }
        self.places.iter_mut().zip(items).for_each(|(place, &item)| _ = place.write(item));
        Ok(())
    }
}

pub(crate) fn duration(seconds: f64) -> Result<Duration> {
    Duration::try_from_secs_f64(seconds)
        .map_err(|_| Error::wrong_argument(format!("A tick cannot last {seconds} seconds. Give a time of 0 or more.")))
}

/// A text for C. Its address stays when it is moved, and a zero inside only cuts it short.
pub(crate) struct ZeroEnded(Vec<u8>);

impl ZeroEnded {
    pub fn new(text: &str) -> Self {
        Self([text.as_bytes(), &[0]].concat())
    }

    pub fn as_ptr(&self) -> *const c_char {
        self.0.as_ptr().cast()
    }
}
