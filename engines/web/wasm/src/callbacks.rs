//! JavaScript's callbacks, as the function pointers that the C interface takes. None of them throws.

use std::ffi::{c_char, c_void};

use ethogram::{
    EthogramAudience, EthogramEvent, EthogramHappening, EthogramHost, EthogramPart, EthogramStatus, EthogramValue,
};

type Body = *mut c_void;
type Arguments = *const EthogramValue;

// Each has a prefix, or the linker would take `log` for the logarithm.
#[link(wasm_import_module = "game")]
unsafe extern "C" {
    fn on_sense(body: Body, sensor: u32, arguments: Arguments, count: usize, answer: *mut EthogramValue) -> bool;
    fn on_list(
        body: Body,
        sensor: u32,
        arguments: Arguments,
        argument_count: usize,
        things: *mut u64,
        room: usize,
        count: *mut usize,
    ) -> bool;
    fn on_start(body: Body, action: u32, handle: u64, arguments: Arguments, count: usize) -> EthogramStatus;
    fn on_update(body: Body, action: u32, handle: u64) -> EthogramStatus;
    fn on_output(body: Body, action: u32, handle: u64, output: u32, answer: *mut EthogramValue) -> bool;
    fn on_stop(body: Body, action: u32, handle: u64) -> bool;
    fn on_send(body: Body, event: *const EthogramEvent, audience: *const EthogramAudience) -> bool;
    fn on_log(body: Body, message: *const c_char) -> bool;
    fn on_fault(body: Body, message: *const c_char) -> bool;
    fn on_observe(body: Body, happening: EthogramHappening, part: EthogramPart, name: *const c_char) -> bool;
    fn on_visit(user: *mut c_void, item: *const c_void);
    fn on_map(user: *mut c_void, saved: u64, present: *mut u64) -> bool;
}

static HOST: EthogramHost = EthogramHost {
    sense: Some(on_sense),
    list: Some(on_list),
    start: Some(on_start),
    update: Some(on_update),
    output: Some(on_output),
    stop: Some(on_stop),
    send: Some(on_send),
    log: Some(on_log),
    fault: Some(on_fault),
    observe: None,
};

static OBSERVED_HOST: EthogramHost = EthogramHost { observe: Some(on_observe), ..HOST };

#[unsafe(no_mangle)]
extern "C" fn web_host(is_observed: bool) -> &'static EthogramHost {
    if is_observed { &OBSERVED_HOST } else { &HOST }
}

/// It serves for losses and for lessons.
#[unsafe(no_mangle)]
extern "C" fn web_visitor() -> unsafe extern "C" fn(*mut c_void, *const c_void) {
    on_visit
}

#[unsafe(no_mangle)]
extern "C" fn web_thing_map() -> unsafe extern "C" fn(*mut c_void, u64, *mut u64) -> bool {
    on_map
}
