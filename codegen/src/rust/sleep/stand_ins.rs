//! The games and observers that a crowd puts in the place of a game's own.

use ethogram_runtime::internal::definition::Sensor;
use ethogram_runtime::{ActionId, Type, Value};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::rust::interface::{ActionNames, Interface, count, parameter_names};
use crate::rust::recording::words;

pub(super) fn items(interface: &Interface<'_>) -> TokenStream {
    let watched = watched_game(interface);
    let absent = absent_game(interface);
    quote! {
        /// A game whose calls are noted, and which is not asked for what it reports.
        pub(super) struct WatchedGame<'a, G> { pub game: &'a mut G, pub vigil: &'a runtime::Vigil<'a> }

        impl<G: Game> Game for WatchedGame<'_, G> { #watched }

        /// Time passes for a sleeper with no call to its game.
        pub(super) struct AbsentGame;

        #[allow(unused_variables)]
        impl Game for AbsentGame { #absent }

        pub(super) struct VigilObserver<'a>(pub &'a runtime::Vigil<'a>);

        impl Observer for VigilObserver<'_> {
            const WATCHING: bool = false;
            fn observe(&mut self, _: Happening, _: Place<'_>) {}
            #[inline(always)]
            fn vigil(&self) -> Option<&runtime::Vigil<'_>> { Some(self.0) }
        }

        pub(super) struct PassingTime;

        impl Observer for PassingTime {
            const WATCHING: bool = false;
            const ONLY_TIME_PASSES: bool = true;
            fn observe(&mut self, _: Happening, _: Place<'_>) {}
        }
    }
}

fn watched_sensor(sensor: &Sensor, method: &Ident, place: usize) -> TokenStream {
    let names = parameter_names(&sensor.parameters);
    let read = quote!(self.game.#method(#(#names),*));
    if !sensor.reported {
        return quote!(self.vigil.stay_awake(runtime::Wakefulness::Polling); #read);
    }
    let place = count(place);
    let words = words(&names, &sensor.parameters);
    let key = quote!(|| save::fingerprint([#(#words),*]));
    if sensor.ty != Type::Things {
        return quote!(self.vigil.sense(#place, #key, || #read, Words::to_words, Words::from_words));
    }
    quote! {
        let kept_things = self.vigil.list(#place, #key, |kept_things| kept_things.extend(#read.map(|it| it.0)));
        let live_things = if kept_things.is_none() { Some(#read) } else { None };
        kept_things.into_iter().flatten().map(Thing).chain(live_things.into_iter().flatten())
    }
}

fn watched_action(interface: &Interface<'_>, id: ActionId) -> TokenStream {
    let action = &interface.definition.actions[id.index()];
    let ActionNames { start, update, stop } = &interface.actions[id.index()];
    let declared = interface.typed(&action.parameters);
    let names = parameter_names(&action.parameters);
    if !action.lasting {
        return quote! {
            #[inline]
            fn #start(&mut self #(, #declared)*) -> bool { self.vigil.note_action(None); self.game.#start(#(#names),*) }
        };
    }
    let note = quote!(self.vigil.note_action(Some(handle.0)););
    let carry_on = match action.reported {
        true => quote!(Status::Running),
        false => quote! {
            let status = self.game.#update(handle);
            if status == Status::Running { self.vigil.stay_awake(runtime::Wakefulness::Polling); } else { #note }
            status
        },
    };
    quote! {
        #[inline]
        fn #start(&mut self, handle: Handle #(, #declared)*) -> Status { #note self.game.#start(handle #(, #names)*) }
        #[inline]
        fn #update(&mut self, handle: Handle) -> Status {
            if let Some(succeeded) = self.vigil.reported_end(handle.0) { return succeeded.into(); }
            #carry_on
        }
        #[inline]
        fn #stop(&mut self, handle: Handle) { #note self.game.#stop(handle); }
    }
}

fn watched_game(interface: &Interface<'_>) -> TokenStream {
    let sensors = interface.uses.sensors.iter().enumerate().map(|(place, id)| {
        let sensor = &interface.definition.sensors[id.index()];
        let method = &interface.sensors[id.index()];
        let declared = interface.typed(&sensor.parameters);
        let ty = interface.ty(sensor.ty);
        let code = watched_sensor(sensor, method, place);
        quote!(#[inline] fn #method(&self #(, #declared)*) -> #ty { #code })
    });
    let actions = interface.uses.actions.iter().map(|&id| watched_action(interface, id));
    let outputs = interface.used_outputs().map(|method| {
        let name = &method.name;
        let ty = interface.ty(method.declared.ty);
        let parameter = method.argument(quote!(, handle: Handle));
        let handle = method.argument(quote!(handle));
        quote!(fn #name(&mut self #parameter) -> #ty { self.game.#name(#handle) })
    });
    let busy = quote!(self.vigil.stay_awake(runtime::Wakefulness::Busy););
    quote! {
        #(#sensors)*
        #(#actions)*
        #(#outputs)*
        fn send(&mut self, event: Event, audience: Audience) { #busy self.game.send(event, audience); }
        fn log(&mut self, message: core::fmt::Arguments<'_>) { #busy self.game.log(message); }
        fn fault(&mut self, fault: Fault<'_>) { #busy self.game.fault(fault); }
    }
}

fn absent_game(interface: &Interface<'_>) -> TokenStream {
    let blank = |ty: Type| match ty {
        Type::Things => quote!(core::iter::empty()),
        _ => interface.constant(ty, Value::Nothing.conform(ty, None)),
    };
    let sensors = interface.uses.sensors.iter().map(|id| {
        let sensor = &interface.definition.sensors[id.index()];
        let method = &interface.sensors[id.index()];
        let declared = interface.typed(&sensor.parameters);
        let ty = interface.ty(sensor.ty);
        let value = blank(sensor.ty);
        quote!(fn #method(&self #(, #declared)*) -> #ty { #value })
    });
    let actions = interface.uses.actions.iter().map(|id| {
        let action = &interface.definition.actions[id.index()];
        let ActionNames { start, update, stop } = &interface.actions[id.index()];
        let declared = interface.typed(&action.parameters);
        match action.lasting {
            false => quote!(fn #start(&mut self #(, #declared)*) -> bool { false }),
            true => quote! {
                fn #start(&mut self, handle: Handle #(, #declared)*) -> Status { Status::Failure }
                fn #update(&mut self, handle: Handle) -> Status { Status::Failure }
                fn #stop(&mut self, handle: Handle) {}
            },
        }
    });
    let outputs = interface.used_outputs().map(|method| {
        let name = &method.name;
        let ty = interface.ty(method.declared.ty);
        let parameter = method.argument(quote!(, handle: Handle));
        let value = blank(method.declared.ty);
        quote!(fn #name(&mut self #parameter) -> #ty { #value })
    });
    quote!(#(#sensors)* #(#actions)* #(#outputs)*)
}
