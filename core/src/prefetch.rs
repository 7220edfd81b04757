//! Asks the processor for memory before it is read, where a large project or crowd would otherwise wait for one
//! pointer after another. Nothing here changes a result.

const CACHE_LINE: usize = 64;
const ITEMS_AHEAD: usize = 4;

/// The address need not be valid.
#[inline(always)]
pub(crate) fn fetch<T>(address: *const T) {
    let lines = (0..size_of::<T>()).step_by(CACHE_LINE).chain([size_of::<T>() - 1]);
    lines.for_each(|offset| branches::prefetch_read_data::<u8, 0>(address.cast::<u8>().wrapping_add(offset)));
}

/// The items in order, each given to `prepare` a little before its turn.
pub(crate) fn looking_ahead<T>(items: &[T], prepare: impl Fn(&T)) -> impl Iterator<Item = &T> {
    items.iter().enumerate().map(move |(place, item)| {
        items.get(place + ITEMS_AHEAD).into_iter().for_each(&prepare);
        item
    })
}
