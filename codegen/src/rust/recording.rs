//! Recording what a game tells a generated agent.

use ethogram_runtime::Type;
use ethogram_runtime::internal::definition::Parameter;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::interface::{ActionNames, Interface, parameter_names};

pub(super) fn words(names: &[Ident], parameters: &[Parameter]) -> Vec<TokenStream> {
    let each = |(name, parameter): (&Ident, &Parameter)| match parameter.ty {
        Type::Text => quote!([key_of(#name), 0]),
        _ => quote!(#name.to_words()),
    };
    names.iter().zip(parameters).map(each).collect()
}

/// The `Game` that notes what another answers.
pub(super) fn recorder(interface: &Interface<'_>) -> TokenStream {
    let definition = interface.definition;
    let events = interface.uses.events.iter().map(|&id| {
        let (fields, names) = (&definition.events[id.index()].fields, &interface.events[id.index()].fields);
        let locals: Vec<Ident> = (0..names.len()).map(|place| format_ident!("field_{place}")).collect();
        let (pattern, words) = (interface.event(id, quote!(#(#names: #locals),*)), words(&locals, fields));
        quote!(#pattern => note(&[message.sender.to_words() #(, #words)*]),)
    });
    let events = (!interface.uses.events.is_empty()).then(|| {
        let rest = interface.has_other_events().then(|| quote!(Event::Own(_) => {}));
        quote! {
            for message in events {
                let note = |values: &[[u64; 2]]| self.tape.note(Entry::Event, key_of(message.event.name()), values);
                match message.event { #(#events)* #rest }
            }
        }
    });
    let game = game(interface);
    quote! {
        struct Recorder<'a, G> { game: &'a mut G, tape: Tape<'a> }

        impl<G> Recorder<'_, G> {
            fn note_events(&self, events: &[Message]) { #events }
        }

        impl<G: Game> Game for Recorder<'_, G> { #game }
    }
}

/// The methods of `Agent`.
pub(super) fn items(interface: &Interface<'_>) -> TokenStream {
    let id = &interface.definition.behaviours[0].id;
    let hear_loaded = super::adapter::hear_loaded_events(interface);
    quote! {
        impl Agent {
            /// Writes the beginning of a recording, which the editor can replay: the agent as it is now.
            pub fn start_recording(&self, output: &mut dyn FnMut(&[u8])) {
                let mut length = 0;
                self.save(&mut |bytes| length += bytes.len());
                Tape::new(output).begin(#id, length);
                self.save(output);
            }

            /// Like [`tick`](Self::tick), and adds the tick's events, sensors and action results to a recording.
            ///
            /// Whatever the game has done to the agent since its last recorded tick goes in too.
            pub fn tick_recorded(&mut self, elapsed: impl clock::Elapsed, events: &[Message], game: &mut impl Game, output: &mut dyn FnMut(&[u8])) -> Status {
                #hear_loaded
                let mut recorder = Recorder { game, tape: Tape::new(output) };
                recorder.tape.catch_up(self.bookmark, &|output| self.save(output));
                recorder.tape.begin_tick(elapsed);
                recorder.note_events(events);
                let status = self.tick(elapsed, events, &mut recorder);
                recorder.tape.note(Entry::End, status as u64, &[]);
                self.bookmark = tape::Bookmark::at(&|output| self.save(output));
                status
            }
        }
    }
}

fn game(interface: &Interface<'_>) -> TokenStream {
    let definition = interface.definition;
    let sensors = interface.uses.sensors.iter().map(|id| {
        let (sensor, method) = (&definition.sensors[id.index()], &interface.sensors[id.index()]);
        let (declared, names, ty) = (interface.typed(&sensor.parameters), parameter_names(&sensor.parameters), interface.ty(sensor.ty));
        let (name, words) = (&sensor.name, words(&names, &sensor.parameters));
        let code = if sensor.ty == Type::Things {
            quote! {
                let listed = self.game.#method(#(#names),*).map(Some).chain([None]).zip(0_u64..);
                listed.map_while(move |(answer, listed_at)| {
                    self.tape.note(Entry::Listed, key_of(#name), &[answer.to_words(), listed_at.to_words() #(, #words)*]);
                    answer
                })
            }
        } else {
            quote! {
                let answer = self.game.#method(#(#names),*);
                self.tape.note(Entry::Sensor, key_of(#name), &[answer.to_words() #(, #words)*]);
                answer
            }
        };
        quote!(fn #method(&self #(, #declared)*) -> #ty { #code })
    });
    let actions = interface.uses.actions.iter().map(|id| {
        let (action, ActionNames { start, update, stop }) = (&definition.actions[id.index()], &interface.actions[id.index()]);
        let (name, declared, names) = (&action.name, interface.typed(&action.parameters), parameter_names(&action.parameters));
        if !action.lasting {
            let answer = quote!(self.tape.answer(#name, self.game.#start(#(#names),*).into()));
            return quote!(fn #start(&mut self #(, #declared)*) -> bool { #answer == Status::Success });
        }
        quote! {
            fn #start(&mut self, handle: Handle #(, #declared)*) -> Status { self.tape.answer(#name, self.game.#start(handle #(, #names)*)) }
            fn #update(&mut self, handle: Handle) -> Status { self.tape.answer(#name, self.game.#update(handle)) }
            fn #stop(&mut self, handle: Handle) { self.game.#stop(handle); self.tape.note(Entry::Stop, key_of(#name), &[]); }
        }
    });
    let outputs = interface.recorded_outputs();
    quote! {
        #(#sensors)*
        #(#actions)*
        #outputs
        fn send(&mut self, event: Event, audience: Audience) { self.game.send(event, audience); }
        fn log(&mut self, message: core::fmt::Arguments<'_>) { self.game.log(message); }
        fn fault(&mut self, fault: Fault<'_>) { self.game.fault(fault); }
    }
}
