//! One executable, since each would link Bevy again.

mod actions;
mod assets;
mod events;
mod manual;
mod saves;
mod sleeping;
mod teams;
mod things;
mod variables;
mod yard;
