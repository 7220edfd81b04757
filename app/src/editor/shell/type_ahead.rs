//! Keeps what is typed straight after a key such as Space for the field that the key opens.
//!
//! A field takes a few frames to appear and get the focus. When frames are slow, the letters would otherwise arrive
//! before it does, and be lost or taken for shortcuts.

use std::collections::VecDeque;

use egui::{Event, Key};

/// From a key to the frame in which its field has the focus.
const FRAMES_TO_OPEN: u8 = 4;

#[derive(Default)]
pub struct TypeAhead {
    held: VecDeque<Event>,
    frames_to_wait: u8,
}

impl TypeAhead {
    /// Leaves in `events` those for this frame. True if more frames are needed. Events never change their order.
    pub fn pace(&mut self, events: &mut Vec<Event>, typing: bool) -> bool {
        self.frames_to_wait = self.frames_to_wait.saturating_sub(1);
        self.held.extend(events.drain(..));
        let is_press = |event: &mut Event| matches!(event, Event::Key { pressed: true, .. });
        while let Some(event) = self.held.pop_front_if(|event| self.frames_to_wait == 0 || !is_press(event)) {
            if let Event::Key { key, pressed: true, modifiers, .. } = event
                && opens_a_field(key, modifiers.command, typing)
            {
                self.frames_to_wait = FRAMES_TO_OPEN;
            }
            events.push(event);
        }
        self.frames_to_wait > 0
    }
}

/// Keys that are often held down, such as Undo, are not among these, or their repeats would pile up.
fn opens_a_field(key: Key, with_ctrl: bool, typing: bool) -> bool {
    match key {
        Key::Enter | Key::F2 => true,
        Key::Space => !typing,
        Key::K | Key::P | Key::F | Key::O | Key::S | Key::E => with_ctrl,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stroke(key: Key, text: &str) -> [Event; 2] {
        let press = Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Default::default() };
        [press, Event::Text(text.into())]
    }

    #[test]
    fn letters_wait_for_the_search_that_space_opens_but_not_within_a_field() {
        let (space, letter) = (stroke(Key::Space, " "), stroke(Key::X, "x"));
        let both = [space.clone(), letter.clone()].concat();
        let frames = |typing: bool| {
            let (mut pacer, mut arriving) = (TypeAhead::default(), both.clone());
            let frame = |_| {
                let mut events = std::mem::take(&mut arriving);
                pacer.pace(&mut events, typing);
                events
            };
            (0..=FRAMES_TO_OPEN).map(frame).collect::<Vec<_>>()
        };
        assert_eq!(frames(false), [space.to_vec(), vec![], vec![], vec![], letter.to_vec()]);
        assert_eq!(frames(true)[0], both);
    }
}
