//! The `main` around an export: a `Game` that passes every call down the pipe.

use ethogram_runtime::internal::definition::Parameter;
use ethogram_runtime::{Program, Type};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::rust::interface::{ActionNames, ChoiceNames, Interface, parameter_names};

/// A program that runs the export whose number is its argument. Export `n` is in the file `export_n.rs`.
pub(super) fn main_file(programs: &[Program]) -> String {
    let names: Vec<_> = (0..programs.len()).map(|number| format_ident!("driver_{number}")).collect();
    let drivers = programs.iter().enumerate().map(|(number, program)| driver(number, program));
    let main = quote! {
        #![allow(unused)]
        mod wire;
        use std::cell::RefCell;
        use std::io::{BufWriter, Stdin, Stdout};

        thread_local! {
            static WIRE: RefCell<wire::Wire<Stdin, BufWriter<Stdout>>> =
                RefCell::new(wire::Wire { input: std::io::stdin(), output: BufWriter::new(std::io::stdout()) });
        }
        fn or_leave<T>(result: std::io::Result<T>) -> T { result.unwrap_or_else(|_| std::process::exit(0)) }
        fn put(word: u64) { or_leave(WIRE.with_borrow_mut(|wire| wire.put(word))) }
        fn put_bytes(bytes: &[u8]) { or_leave(WIRE.with_borrow_mut(|wire| wire.put_bytes(bytes))) }
        fn put_text(text: &str) { put_bytes(text.as_bytes()) }
        fn put_place<T: PartialEq>(all: &[T], one: T) { put(all.iter().take_while(|other| **other != one).count() as u64) }
        fn get_bytes() -> Vec<u8> { or_leave(WIRE.with_borrow_mut(|wire| wire.get_bytes())) }
        fn get() -> u64 { or_leave(WIRE.with_borrow_mut(|wire| wire.get())) }

        #(mod #names { #drivers })*

        fn main() {
            let number: usize = std::env::args().nth(1).and_then(|number| number.parse().ok()).unwrap_or(0);
            [#(#names::run as fn()),*][number]();
        }
    };
    main.to_string()
}

fn driver(number: usize, program: &Program) -> TokenStream {
    let (interface, _) = Interface::new(program.definition());
    let (file, texts) = (format!("export_{number}.rs"), &program.definition().texts);
    let (values, game, events) = (values(&interface), game(&interface), events(&interface));
    let (team, asked) = super::team::driver(program.has_team());
    quote! {
        #[warn(unused)]
        mod export { include!(#file); }
        use super::{get, get_bytes, put, put_bytes, put_place, put_text, wire};

        const TEXTS: &[&str] = &[#(#texts),*];

        trait Word: Sized { fn put(self); fn get() -> Self; }
        #values
        #events

        struct Piped;
        #game

        impl export::Observer for Piped {
            fn observe(&mut self, happening: export::Happening, place: export::Place<'_>) {
                put(wire::OBSERVE);
                put(place.path);
                put_place(&wire::happenings!(export::Happening), happening);
                put_place(&wire::parts!(export::Part), place.part);
                [place.behaviour, place.id, place.name].map(put_text);
            }
        }

        pub fn run() {
            let (mut agent, mut recording) = (export::Agent::new(get()), None::<Vec<u8>>);
            #team
            loop {
                let status = match get() {
                    wire::TICK_AGENT => {
                        let elapsed = std::time::Duration::new(get(), get() as u32);
                        let events: Vec<export::Message> = (0..get()).filter_map(|_| message()).collect();
                        match &mut recording {
                            Some(bytes) => agent.tick_recorded(elapsed, &events, &mut Piped, &mut |part| bytes.extend(part)),
                            None => agent.tick_observed(elapsed, &events, &mut Piped, &mut Piped),
                        }
                    }
                    #asked
                    wire::STOP_AGENT => {
                        agent.stop_observed(&mut Piped, &mut Piped);
                        export::Status::Success
                    }
                    wire::RESTORE_AGENT => match export::Agent::restore(&get_bytes()) {
                        Ok(restored) => { agent = restored; export::Status::Success }
                        Err(_) => export::Status::Failure,
                    },
                    wire::SWITCH_VARIANT => match agent.switch_variant(&String::from_utf8_lossy(&get_bytes())) {
                        Ok(()) => export::Status::Success,
                        Err(_) => export::Status::Failure,
                    },
                    wire::SAVE_AGENT => {
                        let mut bytes = Vec::new();
                        agent.save(&mut |part| bytes.extend(part));
                        put_bytes(&bytes);
                        continue;
                    }
                    _ => {
                        put_bytes(&recording.take().unwrap_or_default());
                        agent.start_recording(&mut |part| recording.get_or_insert_default().extend(part));
                        continue;
                    }
                };
                put(wire::DONE);
                put(status as u64);
            }
        }
    }
}

fn values(interface: &Interface<'_>) -> TokenStream {
    let choices = interface.uses.choices.iter().map(|&choice| {
        let ChoiceNames { ty, .. } = &interface.choices[choice as usize];
        quote!(impl Word for export::#ty { fn put(self) { put(self as u64) } fn get() -> Self { Self::OPTIONS[get() as usize] } })
    });
    quote! {
        #(#choices)*
        impl Word for bool { fn put(self) { put(self.into()) } fn get() -> Self { get() != 0 } }
        impl Word for i32 { fn put(self) { put(self as u32 as u64) } fn get() -> Self { get() as i32 } }
        impl Word for f32 { fn put(self) { put(self.to_bits().into()) } fn get() -> Self { f32::from_bits(get() as u32) } }
        impl Word for [f32; 3] { fn put(self) { self.map(Word::put); } fn get() -> Self { [(); 3].map(|()| Word::get()) } }
        impl Word for &str {
            fn put(self) { put(TEXTS.iter().position(|&text| text == self).unwrap_or(0) as u64) }
            fn get() -> Self { TEXTS[get() as usize] }
        }
        impl Word for Option<export::Thing> {
            fn put(self) { put(self.is_some().into()); put(self.map_or(0, |thing| thing.0)) }
            fn get() -> Self { (get() != 0).then_some(export::Thing(get())) }
        }
        fn status() -> export::Status { [export::Status::Running, export::Status::Success, export::Status::Failure][get() as usize] }
    }
}

fn events(interface: &Interface<'_>) -> TokenStream {
    let (mut readers, mut writers) = (Vec::new(), Vec::new());
    for &id in &interface.uses.events {
        let (number, fields) = (u64::from(id.0), &interface.events[id.index()].fields);
        let names: Vec<_> = (0..fields.len()).map(|place| format_ident!("field_{place}")).collect();
        let (made, matched) =
            (interface.event(id, quote!(#(#fields: Word::get()),*)), interface.event(id, quote!(#(#fields: #names),*)));
        readers.push(quote!(#number => #made,));
        writers.push(quote!(#matched => { put(#number); #(Word::put(#names);)* }));
    }
    quote! {
        fn message() -> Option<export::Message> {
            use export::{Event, OwnEvent};
            let event = match get() { #(#readers)* _ => return None };
            Some(export::Message { event, sender: Word::get() })
        }
        fn put_event(event: export::Event) {
            use export::{Event, OwnEvent};
            match event { #(#writers)* _ => {} }
        }
    }
}

fn game(interface: &Interface<'_>) -> TokenStream {
    let definition = interface.definition;
    let ty = |ty: Type| match (ty, interface.ty(ty)) {
        (Type::Choice(_) | Type::Position, name) => quote!(export::#name),
        (Type::Thing, _) => quote!(Option<export::Thing>),
        (Type::Text, _) => quote!(&str),
        (_, name) => name,
    };
    let arguments = |parameters: &[Parameter]| {
        let names: Vec<_> =
            (0..parameter_names(parameters).len()).map(|place| format_ident!("argument_{place}")).collect();
        let types = parameters.iter().map(|parameter| ty(parameter.ty));
        (quote!(#(, #names: #types)*), quote!(#(Word::put(#names);)*))
    };
    let sensors = interface.uses.sensors.iter().map(|id| {
        let (sensor, name, number) = (&definition.sensors[id.index()], &interface.sensors[id.index()], u64::from(id.0));
        let ((declared, put), result) = (arguments(&sensor.parameters), ty(sensor.ty));
        if sensor.ty == Type::Things {
            let next = quote!(move |index| { put(wire::LIST); put(#number); #put put(index); Word::get() });
            return quote!(fn #name(&self #declared) -> impl Iterator<Item = export::Thing> { (0..).map_while(#next) });
        }
        quote!(fn #name(&self #declared) -> #result { put(wire::SENSE); put(#number); #put Word::get() })
    });
    let actions = interface.uses.actions.iter().map(|id| {
        let (action, ActionNames { start, update, stop }) = (&definition.actions[id.index()], &interface.actions[id.index()]);
        let ((declared, put), number) = (arguments(&action.parameters), u64::from(id.0));
        if !action.lasting {
            let call = quote!([wire::START, #number, 0].map(put); #put);
            return quote!(fn #start(&mut self #declared) -> bool { #call status() != export::Status::Failure });
        }
        quote! {
            fn #start(&mut self, handle: export::Handle #declared) -> export::Status { [wire::START, #number, handle.0].map(put); #put status() }
            fn #update(&mut self, handle: export::Handle) -> export::Status { [wire::UPDATE, #number, handle.0].map(put); status() }
            fn #stop(&mut self, handle: export::Handle) { [wire::STOP, #number, handle.0].map(put); }
        }
    });
    let outputs = interface.used_outputs().map(|method| {
        let name = &method.name;
        let result = ty(method.declared.ty);
        let numbers = [method.id.0, method.index].map(u64::from);
        let parameter = method.argument(quote!(, handle: export::Handle));
        let handle = method.argument(quote!(handle.0)).unwrap_or(quote!(0));
        quote!(fn #name(&mut self #parameter) -> #result { [wire::OUTPUT, #(#numbers,)* #handle].map(put); Word::get() })
    });
    quote! {
        impl export::Game for Piped {
            #(#outputs)*
            #(#sensors)*
            #(#actions)*
            fn send(&mut self, event: export::Event, audience: export::Audience) {
                put(wire::SEND);
                put_event(event);
                match audience {
                    export::Audience::Everyone => put(0),
                    export::Audience::Team => put(1),
                    export::Audience::Thing(thing) => { put(2); thing.put() }
                    export::Audience::Within(distance) => { put(3); distance.put() }
                }
            }
            fn log(&mut self, message: std::fmt::Arguments<'_>) { put(wire::LOG); put_text(&message.to_string()); }
            fn fault(&mut self, fault: export::Fault<'_>) {
                match fault {
                    export::Fault::Loop { machine, states } => {
                        put(wire::LOOP);
                        put_text(machine);
                        put(states.len() as u64);
                        states.iter().for_each(|state| put_text(state));
                    }
                    export::Fault::VariableFull { variable, capacity } => { put(wire::VARIABLE_FULL); put_text(variable); put(capacity as u64); }
                    export::Fault::TooManyThings { node, capacity } => { put(wire::TOO_MANY_THINGS); put_text(node); put(capacity as u64); }
                    export::Fault::TooManyGoals { drive, capacity } => { put(wire::TOO_MANY_GOALS); put_text(drive); put(capacity as u64); }
                    export::Fault::QueueFull { event, capacity } => { put(wire::QUEUE_FULL); put_text(event); put(capacity as u64); }
                }
            }
        }
    }
}
