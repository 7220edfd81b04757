//! The numbers by which C knows our objects. Each holds a generation, so a stale one is refused and never followed.

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, TryLockError};

use crate::error::{Error, EthogramCode, Result};

/// The behaviours of one export. It never changes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EthogramCast {
    /// Never 0.
    pub id: u64,
}

/// One character's running behaviour.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EthogramAgent {
    /// Never 0.
    pub id: u64,
}

/// The shared state of agents that run intention tables.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EthogramTeam {
    /// Never 0.
    pub id: u64,
}

/// Many agents, of which only those that are due are ticked.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EthogramCrowd {
    /// Never 0.
    pub id: u64,
}

pub(crate) trait Object: Any + Send + Sync {
    const NOUN: &str;
}

struct Slot {
    generation: u32,
    object: Option<Arc<dyn Any + Send + Sync>>,
}

struct Table {
    slots: Vec<Slot>,
    vacant: Vec<usize>,
}

static TABLE: RwLock<Table> = RwLock::new(Table { slots: Vec::new(), vacant: Vec::new() });

fn place_of(id: u64) -> usize {
    id as u32 as usize
}

impl Table {
    fn get<T: Object>(&self, id: u64) -> Result<Arc<T>> {
        let slot = self.slots.get(place_of(id)).filter(|slot| u64::from(slot.generation) == id >> 32);
        slot.and_then(|slot| slot.object.clone()?.downcast().ok()).ok_or_else(stale::<T>)
    }
}

pub(crate) fn stale<T: Object>() -> Error {
    Error::new(EthogramCode::EthogramStaleHandle, format!("The handle is of no {}, or that has been freed.", T::NOUN))
}

pub(crate) fn add<T: Object>(object: Arc<T>) -> u64 {
    let mut table = TABLE.write().unwrap_or_else(PoisonError::into_inner);
    let place = table.vacant.pop().unwrap_or_else(|| {
        table.slots.push(Slot { generation: 0, object: None });
        table.slots.len() - 1
    });
    let slot = &mut table.slots[place];
    slot.generation += 1;
    slot.object = Some(object);
    u64::from(slot.generation) << 32 | place as u64
}

pub(crate) fn get<T: Object>(id: u64) -> Result<Arc<T>> {
    TABLE.read().unwrap_or_else(PoisonError::into_inner).get(id)
}

pub(crate) fn remove<T: Object>(id: u64) -> Result<Arc<T>> {
    let mut table = TABLE.write().unwrap_or_else(PoisonError::into_inner);
    let object = table.get(id)?;
    let slot = &mut table.slots[place_of(id)];
    slot.object = None;
    if slot.generation < u32::MAX {
        table.vacant.push(place_of(id));
    }
    Ok(object)
}

/// It never waits, so a call from a callback cannot deadlock.
pub(crate) fn borrow<'a, T>(object: &'a Mutex<T>, noun: &str) -> Result<MutexGuard<'a, T>> {
    object.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => Error::busy(noun),
        TryLockError::Poisoned(_) => {
            Error::new(EthogramCode::EthogramInternal, format!("Ethogram has failed in this {noun} before. Free it."))
        }
    })
}

/// For a lock that is never held across a callback.
pub(crate) fn wait_for<T>(lock: &Mutex<T>) -> MutexGuard<'_, T> {
    lock.lock().unwrap_or_else(PoisonError::into_inner)
}
