//! What the game sees: the trait that it implements, and enums for choices and events.
//!
//! The game model's names are given out first and in its own order, so no edit to a behaviour changes one.

use ethogram_runtime::internal::definition::{Definition, Parameter, Variable};
use ethogram_runtime::{EventId, Type, Value};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::names::{Names, doc};
use super::outputs::{self, OutputMethod};
use super::survey::Uses;

const RESERVED_TYPES: &str = "Adapter Agent Audience Body Clone ControlFlow Coordinator Copy Debug Default Due Eq Err Event Fault Fn \
    FnMut FnOnce From G Game Halt Handle Happening Hash Inbox Into IntoIterator Iterator Label Letter LoopWatch Message \
    None O Observer Ok Option Ord OwnEvent Part PartialEq PartialOrd Place Position Queue Random Reach Result RestoreError \
    Entry Box DeepCalls JsonAgent Recorder Relay Tape Transfer Words Send Sized Slots Some Status Sync Thing AbsentGame PassingTime VigilObserver WatchedGame \
    Loss RunningAction Tick UnknownName Variables Word";

/// The names of `Game`'s own methods, and of the helpers that stand beside the sensors on `Tick`.
const RESERVED_METHODS: &str = "has_come listening_for following_drift against_threshold keep_awake only_time_passes \
    send log fault begin end end_at_once note handle enter_call heard event next_event \
    latest note_deed event_that_led_here take_for_wait keep_for_transition recall_for_transition \
    forget_for_transition raise send_to_self send_later due_after time_after time_since overflow clone into try_into";

pub(crate) struct ChoiceNames {
    pub ty: Ident,
    pub options: Vec<Ident>,
}

/// An instant action has only `start`.
pub(crate) struct ActionNames {
    pub start: Ident,
    pub update: Ident,
    pub stop: Ident,
}

pub(crate) struct EventNames {
    pub variant: Ident,
    pub fields: Vec<Ident>,
    /// The helper that reads each field.
    pub readers: Vec<Ident>,
}

pub(crate) struct Interface<'a> {
    pub definition: &'a Definition,
    pub uses: Uses,
    /// Whether the file can run the JSON export too.
    pub adapter: bool,
    /// Whether the file holds all of a project's behaviours.
    pub is_cast: bool,
    pub choices: Vec<ChoiceNames>,
    pub sensors: Vec<Ident>,
    pub actions: Vec<ActionNames>,
    pub events: Vec<EventNames>,
    pub outputs: Vec<OutputMethod<'a>>,
    /// The agent's own.
    pub variables: Vec<Ident>,
}

pub(crate) fn parameter_names(parameters: &[Parameter]) -> Vec<Ident> {
    let mut names = Names::without("handle answer listed listed_at key_of");
    parameters.iter().map(|parameter| names.snake(&parameter.name)).collect()
}

pub(crate) fn number(value: f32) -> TokenStream {
    format!("{value:?}").parse().unwrap_or_default()
}

pub(crate) fn count(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

impl<'a> Interface<'a> {
    /// Also answers the type names that are left for behaviours.
    pub fn new(definition: &'a Definition) -> (Self, Names) {
        let (mut types, mut methods) = (Names::without(RESERVED_TYPES), Names::without(RESERVED_METHODS));
        let choices = definition.choices.iter().map(|choice| {
            let mut options = Names::default();
            let names = if choice.options.is_empty() { &[String::new()][..] } else { &choice.options };
            ChoiceNames {
                ty: types.camel(&choice.name),
                options: names.iter().map(|name| options.camel(name)).collect(),
            }
        });
        let choices = choices.collect();
        let sensors = definition.sensors.iter().map(|sensor| methods.snake(&sensor.name)).collect();
        let actions = definition.actions.iter().map(|action| {
            let verbs = if action.lasting { ["start ", "update ", "stop "].map(Some) } else { [Some(""), None, None] };
            let name = |verb: Option<&str>| {
                verb.map_or(format_ident!("unused"), |verb| methods.snake(&format!("{verb}{}", action.name)))
            };
            let [start, update, stop] = verbs.map(name);
            ActionNames { start, update, stop }
        });
        let actions = actions.collect();
        let (mut offered, mut own) = (Names::without("Own"), Names::without("Loaded"));
        let events = definition.events.iter().map(|event| EventNames {
            variant: if event.own { &mut own } else { &mut offered }.camel(if event.name == "*" {
                "Other"
            } else {
                &event.name
            }),
            fields: parameter_names(&event.fields),
            readers: event
                .fields
                .iter()
                .map(|field| methods.snake(&format!("{} {}", event.name, field.name)))
                .collect(),
        });
        let events = events.collect();
        let mut fields = Names::default();
        let variables = definition.agent.variables.iter().map(|variable| fields.snake(&variable.name)).collect();
        (
            Self {
                definition,
                adapter: false,
                is_cast: false,
                uses: Uses::offered(definition),
                choices,
                sensors,
                actions,
                events,
                outputs: outputs::methods(definition, &mut methods),
                variables,
            },
            types,
        )
    }

    pub fn ty(&self, ty: Type) -> TokenStream {
        match ty {
            Type::YesNo => quote!(bool),
            Type::Whole => quote!(i32),
            Type::Number => quote!(f32),
            Type::Choice(choice) => {
                let name = &self.choices[choice as usize].ty;
                quote!(#name)
            }
            Type::Text => quote!(&'static str),
            Type::Position => quote!(Position),
            Type::Things => quote!(impl Iterator<Item = Thing>),
            _ => quote!(Option<Thing>),
        }
    }

    pub fn constant(&self, ty: Type, value: Value) -> TokenStream {
        match (value.conform(ty, None), ty) {
            (Value::YesNo(yes), _) => quote!(#yes),
            (Value::Whole(whole), _) => whole.to_string().parse().unwrap_or_default(),
            (Value::Number(value), _) => number(value),
            (Value::Choice(option), Type::Choice(choice)) => {
                let ChoiceNames { ty, options } = &self.choices[choice as usize];
                let option = &options[option as usize];
                quote!(#ty::#option)
            }
            (Value::Text(text), _) => {
                let text = self.definition.texts.get(text.0 as usize).map_or("", String::as_str);
                quote!(#text)
            }
            (Value::Position(position), _) => {
                let axes = position.map(number);
                quote!([#(#axes),*])
            }
            _ => quote!(NOTHING),
        }
    }

    pub fn initial(&self, variable: &Variable) -> TokenStream {
        self.constant(variable.ty, variable.initial.conform(variable.ty, variable.range))
    }

    /// Keeps a behaviour's own value within a range.
    pub fn clamped(&self, value: TokenStream, ty: Type, range: Option<[f64; 2]>) -> TokenStream {
        let [least, most] = match (ty, range) {
            (Type::Whole, Some(range)) => range.map(|end| self.constant(ty, Value::Whole(end as i32))),
            (Type::Number, Some(range)) => range.map(|end| number(end as f32)),
            _ => return value,
        };
        quote!(maths::clamp(#value, #least, #most))
    }

    /// Makes a value from the game finite, and keeps it within a range.
    pub fn conformed(&self, value: TokenStream, ty: Type, range: Option<[f64; 2]>) -> TokenStream {
        match (ty, range) {
            (Type::Number, None) => quote!(maths::finite(#value)),
            (Type::Number, Some(range)) => {
                let [least, most] = range.map(|end| number(end as f32));
                quote!(maths::within(#value, #least, #most))
            }
            (Type::Position, _) => quote!(#value.map(maths::finite)),
            _ => self.clamped(value, ty, range),
        }
    }

    pub fn typed(&self, parameters: &[Parameter]) -> Vec<TokenStream> {
        let types = parameters
            .iter()
            .map(|parameter| if parameter.ty == Type::Text { quote!(&str) } else { self.ty(parameter.ty) });
        parameter_names(parameters).into_iter().zip(types).map(|(name, ty)| quote!(#name: #ty)).collect()
    }

    /// An event as a value or pattern, with what stands in its curly brackets if it has fields.
    pub fn event(&self, id: EventId, fields: TokenStream) -> TokenStream {
        let (declared, variant) = (&self.definition.events[id.index()], &self.events[id.index()].variant);
        let fields = (!declared.fields.is_empty()).then(|| quote!({ #fields }));
        if declared.own { quote!(Event::Own(OwnEvent::#variant #fields)) } else { quote!(Event::#variant #fields) }
    }

    /// What stands in an event's curly brackets when it has its defaults.
    pub fn default_fields(&self, event: EventId) -> TokenStream {
        let (names, fields) = (&self.events[event.index()].fields, &self.definition.events[event.index()].fields);
        let values = fields.iter().map(|field| self.constant(field.ty, field.default));
        quote!(#(#names: #values),*)
    }

    /// Whether a `match` with an arm for each of the program's events still needs one for `Event::Own`.
    pub fn has_other_events(&self) -> bool {
        self.adapter || !self.uses.events.iter().any(|id| self.definition.events[id.index()].own)
    }

    pub fn any_of(&self, events: &[EventId]) -> TokenStream {
        let patterns = events.iter().map(|&event| self.event(event, quote!(..)));
        quote!(#(#patterns)|*)
    }

    pub fn items(&self) -> TokenStream {
        let choices = self.uses.choices.iter().map(|&choice| self.choice_enum(choice as usize));
        let (game, events) = (self.game_trait(), self.event_enums());
        quote!(#game #(#choices)* #events)
    }

    fn game_trait(&self) -> TokenStream {
        let sensors = self.uses.sensors.iter().map(|id| {
            let (sensor, name) = (&self.definition.sensors[id.index()], &self.sensors[id.index()]);
            let (parameters, ty) = (self.typed(&sensor.parameters), self.ty(sensor.ty));
            let doc = doc(&format!("Reads the sensor “{}”.", sensor.name), &sensor.help);
            quote!(#doc fn #name(&self #(, #parameters)*) -> #ty;)
        });
        let actions = self.uses.actions.iter().map(|id| {
            let (action, ActionNames { start, update, stop }) =
                (&self.definition.actions[id.index()], &self.actions[id.index()]);
            let (name, parameters) = (&action.name, self.typed(&action.parameters));
            if !action.lasting {
                let doc = doc(&format!("Performs “{name}” at once, and says whether it succeeded."), &action.help);
                return quote!(#doc fn #start(&mut self #(, #parameters)*) -> bool;);
            }
            let starts = doc(&format!("Begins “{name}”."), &action.help);
            let unpolled =
                if action.reported { "A `Crowd` never calls this, since it is told of the end." } else { "" };
            let updates = doc(&format!("Carries on with “{name}”, on each later tick while it runs."), unpolled);
            let stops = doc(&format!("Interrupts “{name}” while it runs."), "");
            quote! {
                #starts fn #start(&mut self, handle: Handle #(, #parameters)*) -> Status;
                #updates fn #update(&mut self, handle: Handle) -> Status;
                #stops fn #stop(&mut self, handle: Handle);
            }
        });
        let outputs = self.output_methods();
        let summary = format!("The sensors and actions of the game model “{}”, for one agent.", self.definition.game);
        let doc = doc(&summary, "Within a tick, a sensor’s answer may change only when an action starts or stops.");
        quote! {
            #doc
            pub trait Game {
                #(#sensors)*
                #(#actions)*
                #outputs
                /// Takes an event to pass to other agents.
                fn send(&mut self, _event: Event, _audience: Audience) {}
                /// Takes the message of a log step.
                fn log(&mut self, _message: core::fmt::Arguments<'_>) {}
                /// Is told of a mistake in the behaviour. The agent carries on.
                fn fault(&mut self, _fault: Fault<'_>) {}
            }
        }
    }

    fn choice_enum(&self, place: usize) -> TokenStream {
        let (choice, ChoiceNames { ty, options }) = (&self.definition.choices[place], &self.choices[place]);
        let names: Vec<&str> =
            (0..options.len()).map(|place| choice.options.get(place).map_or("", String::as_str)).collect();
        let (docs, length) = (names.iter().map(|name| doc(&format!("“{name}”."), "")), count(options.len()));
        let doc = doc(&format!("The choice “{}”.", choice.name), "");
        quote! {
            #doc
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub enum #ty { #(#docs #options,)* }

            impl #ty {
                /// Every option, in the game model's order.
                pub const OPTIONS: [Self; #length] = [#(Self::#options),*];
                /// What the game model calls it.
                pub const fn name(self) -> &'static str {
                    match self { #(Self::#options => #names,)* }
                }
            }
        }
    }

    fn event_enums(&self) -> TokenStream {
        let declared = |id: EventId| &self.definition.events[id.index()];
        let (own, offered): (Vec<EventId>, Vec<EventId>) = self.uses.events.iter().partition(|&&id| declared(id).own);
        let variant = |&id: &EventId| {
            let (event, variant) = (declared(id), &self.events[id.index()].variant);
            let docs = event.fields.iter().map(|field| doc(&format!("“{}”.", field.name), ""));
            let fields = self.typed(&event.fields);
            let fields = (!fields.is_empty()).then(|| quote!({ #(#docs #fields,)* }));
            let doc = doc(&format!("“{}”.", event.name), &event.help);
            quote!(#doc #variant #fields,)
        };
        let name = |&id: &EventId| {
            let (pattern, name) = (self.any_of(&[id]), &declared(id).name);
            quote!(#pattern => #name,)
        };
        let names = self.uses.events.iter().map(name);
        let (loaded, never) = match self.adapter {
            true => (
                Some(quote!(
                    #[doc = " One from a JSON export that is not among these, or has other fields. It is packed."]
                    Loaded([[u64; 3]; 9]),
                )),
                Some(quote!(Event::Own(OwnEvent::Loaded(_)) => "",)),
            ),
            false => (None, own.is_empty().then(|| quote!(Event::Own(never) => match never {},))),
        };
        let (own, offered) = (own.iter().map(variant), offered.iter().map(variant));
        quote! {
            /// Something that happened.
            #[derive(Clone, Copy, Debug, PartialEq)]
            pub enum Event {
                #(#offered)*
                /// One that the behaviours use among themselves. A game only passes it on.
                Own(OwnEvent),
            }

            impl Event {
                /// What the project calls it.
                pub const fn name(&self) -> &'static str {
                    match *self { #(#names)* #never }
                }
            }

            /// The project's own events. They change as the designer edits, so a game should not name them.
            #[derive(Clone, Copy, Debug, PartialEq)]
            pub enum OwnEvent { #(#own)* #loaded }

            /// An event as an agent gets it.
            #[derive(Clone, Copy, Debug, PartialEq)]
            pub struct Message {
                /// What happened.
                pub event: Event,
                /// Who sent it.
                pub sender: Option<Thing>,
            }

            impl From<Event> for Message {
                fn from(event: Event) -> Self {
                    Self { event, sender: None }
                }
            }
        }
    }
}
