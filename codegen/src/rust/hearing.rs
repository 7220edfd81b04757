//! The methods of `Tick` that say which events are heard and whose fields are read, and that send to the agent itself.

use proc_macro2::TokenStream;
use quote::quote;

use super::interface::{Interface, count};

/// The type of the events that outlast their tick, if any do.
pub(super) fn held_room(interface: &Interface<'_>) -> Option<TokenStream> {
    let room = interface.uses.traits.features.held;
    let capacity = count(room);
    (room > 0).then(|| quote!(Slots<reaction::Held<Message>, #capacity>))
}

/// What the shared module needs in order to keep events.
pub(super) fn items(interface: &Interface<'_>) -> Option<TokenStream> {
    let room = held_room(interface)?;
    let kinds = interface.uses.events.iter().map(|id| {
        let pattern = interface.any_of(&[*id]);
        let kind = id.0;
        quote!(#pattern => #kind,)
    });
    let listen = interface.adapter.then(|| quote!(self.listening_for(1 << (kind % 64));));
    Some(quote! {
        impl reaction::Kinded for Message {
            #[allow(unreachable_patterns)]
            fn kind(&self) -> u32 { match self.event { #(#kinds)* _ => u32::MAX } }
        }

        impl<G: Game, O: Observer> reaction::Reacting for Tick<'_, G, O> {
            type Event = Message;
            type Room = #room;
            fn reactions(&mut self) -> Option<&mut reaction::Reactions<#room>> { Some(self.reactions) }
            fn newly_heard(&self, kind: u32) -> Option<Message> {
                let wanted = |event: &Event| reaction::Kinded::kind(&Message::from(*event)) == kind;
                #listen
                let latest = self.latest(wanted)?;
                Some(self.event_that_led_here(wanted).unwrap_or(latest))
            }
            fn report_dropped(&mut self, message: Message) { self.overflow(message.event); }
        }
    })
}

/// Those that no behaviour calls are pruned afterwards.
pub(super) fn helpers(interface: &Interface<'_>) -> TokenStream {
    let uses = &interface.uses;
    let capacity = count(interface.definition.queue_capacity as usize);
    let (latest, next) = if uses.mail {
        (
            quote!(self.inbox.latest(self.events, |message| wanted(&message.event))),
            quote!(self.inbox.next(place, self.events)),
        )
    } else {
        (
            quote!(self.events.iter().rfind(|message| wanted(&message.event)).copied()),
            quote!(*place += 1; self.events.get(*place - 1).copied()),
        )
    };
    let holds = held_room(interface).is_some();
    let heard = match holds {
        true => quote!(self.reactions.hears(|message| wanted(&message.event), self.latest(&wanted).is_some())),
        false => quote!(self.latest(wanted).is_some()),
    };
    let fields = uses.flow.then(|| field_helpers(holds));
    let blocked = (holds && uses.traits.features.scene).then(blocked_helpers);
    let sending = sending_helpers(interface);
    quote! {
        fn latest(&self, wanted: impl Fn(&Event) -> bool) -> Option<Message> { #latest }
        fn heard(&self, wanted: impl Fn(&Event) -> bool) -> bool { #heard }
        #[inline]
        fn next_event(&self, place: &mut usize) -> Option<Message> { #next }
        #fields #blocked #sending
        #[cold]
        fn overflow(&mut self, event: Event) {
            self.game.fault(Fault::QueueFull { event: event.name(), capacity: #capacity });
        }
    }
}

fn field_helpers(holds: bool) -> TokenStream {
    let read = match holds {
        true => quote!(self.reactions.event_read(|message| wanted(&message.event), led_here, self.latest(&wanted))),
        false => quote!(led_here.or_else(|| self.latest(wanted))),
    };
    quote! {
        /// The one that a machine or a Wait took on the way here.
        fn event_that_led_here(&self, wanted: impl Fn(&Event) -> bool) -> Option<Message> {
            let flow = &self.scene.flow;
            let current = self.scene.current.filter(|message| wanted(&message.event) && !flow.is_superseded);
            current.or_else(|| flow.last_taken(&|place| self.next_event(place), |message| wanted(&message.event)))
        }
        /// The event of a kind whose fields are read here.
        fn event(&self, wanted: impl Fn(&Event) -> bool) -> Option<Message> {
            let led_here = self.event_that_led_here(&wanted);
            #read
        }
        /// Whether a Wait gets one of the events that it wants.
        fn take_for_wait(&mut self, wanted: impl Fn(&Event) -> bool) -> bool {
            let mut flow = self.scene.flow;
            let taken = flow.take_event(&|place| self.next_event(place), |message| wanted(&message.event));
            let current = self.scene.current;
            flow.is_superseded |= taken.zip(current).is_some_and(|(a, b)| a.event.name() == b.event.name());
            self.scene.flow = flow;
            taken.is_some()
        }
    }
}

/// For the event of a transition that is blocked.
fn blocked_helpers() -> TokenStream {
    quote! {
        fn keep_for_transition(&mut self, label: Label) {
            if let Some(message) = self.scene.current {
                let holder = self.path ^ label.key;
                self.forget_for_transition(label);
                reaction::Reacting::keep_event(self, reaction::Held::at_rest(message, holder, true));
            }
        }
        fn recall_for_transition(&mut self, label: Label) {
            let holder = self.path ^ label.key;
            if let Some(message) = reaction::Reacting::kept_by(self, holder) { self.scene.turn_to_event(message); }
            self.forget_for_transition(label);
        }
        fn forget_for_transition(&mut self, label: Label) {
            let holder = self.path ^ label.key;
            reaction::Reacting::let_go(self, holder);
        }
    }
}

fn sending_helpers(interface: &Interface<'_>) -> TokenStream {
    let uses = &interface.uses;
    let raise = uses.raising.then(|| {
        quote! {
            fn raise(&mut self, event: Event, address: scene::Address) {
                if !self.stopping && !self.raised.add(scene::Raised { event: event.into(), address }) {
                    self.overflow(event);
                }
            }
        }
    });
    let send = uses.mail.then(|| {
        quote! {
            fn send_to_self(&mut self, event: Event, due: Option<Due>) {
                let letter = Letter { event: event.into(), due, owner: self.path };
                let queued = match self.taken {
                    Some(taken) if due.is_none() => self.inbox.append(letter, taken, self.events),
                    _ => self.waiting.add(letter),
                };
                if !queued { self.overflow(event); }
            }
        }
    });
    let send_later = (uses.mail && uses.order).then(|| {
        quote! {
            fn send_later(&mut self, event: Event, milliseconds: u64) {
                let due = (milliseconds > 0).then(|| self.due_after(milliseconds));
                self.send_to_self(event, due);
            }
        }
    });
    quote!(#raise #send #send_later)
}
