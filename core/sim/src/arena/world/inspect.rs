//! Looking at a world from outside.

use ethogram_compiler::words::{capitalised, spaced};
use ethogram_model::project::offer::Verb;
use ethogram_model::project::stage::{Placement, Tile};
use ethogram_runtime::{ActionId, Agent, SensorId, Thing, Value};

use super::rules::decimal;
use super::{Body, Census, World};
use crate::arena::geometry::Point;
use crate::arena::mind::{Knowledge, Mind, Task, View, set_by_hand};
use crate::arena::path::Pathfinder;
use crate::arena::script::Script;
use crate::arena::stage::SensorWire;

/// How long speech and a failure are shown.
const SHOWN_TICKS: u32 = 100;

impl World {
    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    /// Whether it is here, or was once.
    pub fn has_had(&self, thing: Thing) -> bool {
        (1..=self.last_id).contains(&thing.0)
    }

    pub fn body(&self, thing: Thing) -> Option<&Body> {
        self.place_of(thing).map(|place| &self.bodies[place])
    }

    fn mind(&self, thing: Thing) -> Option<&Mind> {
        self.minds[self.place_of(thing)?].as_deref()
    }

    fn view(&self, thing: Thing) -> Option<View<'_>> {
        let (body, knowledge) = (self.body(thing)?, self.knowledge(thing)?);
        Some(View { stage: &self.stage, now: self.ticks, body, knowledge, whole: None })
    }

    /// The things that have a behaviour.
    pub fn agents(&self) -> impl Iterator<Item = Thing> {
        let pairs = self.bodies.iter().zip(&self.minds);
        pairs.filter(|(_, mind)| mind.as_ref().is_some_and(|mind| mind.agent.is_some())).map(|(body, _)| body.figure.id)
    }

    pub fn agent(&self, thing: Thing) -> Option<&Agent> {
        self.mind(thing)?.agent.as_ref()
    }

    pub fn knowledge(&self, thing: Thing) -> Option<&Knowledge> {
        self.mind(thing).map(|mind| &mind.knowledge)
    }

    /// Whether a player or a script drives it.
    pub fn is_driven(&self, thing: Thing) -> bool {
        self.mind(thing).is_some_and(|mind| mind.driven)
    }

    /// The thing that the scenario's placement at this place in its list becomes.
    pub fn placed(place: usize) -> Thing {
        Thing(place as u64 + 1)
    }

    /// There is none for a thing that was spawned.
    pub fn placement(&self, thing: Thing) -> Option<&Placement> {
        self.stage.scenario.things.get(usize::try_from(thing.0.checked_sub(1)?).ok()?)
    }

    /// "Guard 2".
    pub fn label(&self, thing: Thing) -> String {
        match self.body(thing) {
            Some(body) => format!("{} {}", self.stage.character(body.figure.kind).name, body.number),
            None if let Some(Tile(x, y)) = Point::of_place(thing).map(Point::tile) => {
                format!("The place at column {}, row {}", x + 1, y + 1)
            }
            None if thing.0 == 0 => self.stage.scenario.name.clone(),
            None => Point::of_place(thing)
                .map_or("Something removed".into(), |at| format!("The place {:.1}, {:.1}", at.x, at.y)),
        }
    }

    pub fn measures(&self) -> Vec<(&str, f64)> {
        let mut paths = Pathfinder::default();
        let census = Census::default();
        let mut value =
            |script: &Script| decimal(self.evaluate(script, usize::MAX, (None, None), &census, &mut paths).as_number());
        let values = self
            .stage
            .measures
            .iter()
            .zip(&self.tallies)
            .map(|(script, tally)| tally + script.as_ref().map_or(0.0, &mut value));
        self.stage.scenario.measures.iter().map(|measure| measure.name.as_str()).zip(values).collect()
    }

    fn tasks(&self, thing: Thing) -> &[Task] {
        self.mind(thing).map_or(&[], |mind| &mind.doing.tasks)
    }

    /// What it is doing: "Move to Food".
    pub fn activity(&self, thing: Thing) -> Option<String> {
        let view = self.view(thing)?;
        let caption = |task: &Task| {
            let own_name = task.action.map(|action| self.stage.actions[action.index()].0.as_str());
            let name = spaced(own_name.or(task.verb.map(Verb::name))?);
            let target = task.arguments[0].as_thing().and_then(|target| view.recall(target));
            Some(target.map_or(name.clone(), |target| format!("{name} {}", self.stage.character(target.kind).name)))
        };
        let captions: Vec<String> = self.tasks(thing).iter().filter_map(caption).collect();
        (!captions.is_empty()).then(|| capitalised(&captions.join(", ")))
    }

    /// What it has just said.
    pub fn speech(&self, thing: Thing) -> Option<&str> {
        let (text, tick) = self.mind(thing)?.doing.speech.as_ref()?;
        (self.ticks - tick < SHOWN_TICKS).then_some(text)
    }

    /// Why an action failed, as a sentence, if that has just happened or its behaviour has done nothing since.
    pub fn failure(&self, thing: Thing) -> Option<String> {
        let Mind { doing, driven, .. } = self.mind(thing)?;
        let (attempt, why, tick) = doing.failure?;
        let is_stuck = !driven && doing.last_began <= tick && doing.tasks.is_empty();
        let is_news = self.ticks - tick < SHOWN_TICKS || is_stuck;
        is_news.then(|| crate::arena::mind::failed_action(&self.stage, attempt, why).to_string())
    }

    /// The tiles that it means to walk through.
    pub fn planned_path(&self, thing: Thing) -> &[Tile] {
        self.tasks(thing).iter().map(|task| task.travel.ahead()).rfind(|path| !path.is_empty()).unwrap_or(&[])
    }

    /// The sum of its fields at any point: positive where they repel, and negative where they attract.
    pub fn field_of(&self, thing: Thing) -> impl Fn(Point) -> f32 + use<> {
        let sources: Vec<_> = self.view(thing).into_iter().flat_map(View::sources).collect();
        move |point| sources.iter().map(|source| source.felt_at(point)).sum()
    }

    /// What one of the game model's sensors answers to it now.
    pub fn read(&self, thing: Thing, sensor: SensorId, arguments: &[Value]) -> Option<Value> {
        let (view, paths) = (self.view(thing)?, &mut Pathfinder::default());
        Some(match self.stage.sensors.get(sensor.index())? {
            SensorWire::Arena(sense) => view.sense(*sense, arguments, paths),
            SensorWire::Bound(script) => script.value(view, paths, arguments),
            SensorWire::ByHand => set_by_hand(&self.mind(thing)?.by_hand, sensor, arguments).unwrap_or_default(),
        })
    }

    /// What one of the game model's sensors lists for it now.
    pub fn list(&self, thing: Thing, sensor: SensorId, arguments: &[Value]) -> Vec<Thing> {
        match (self.view(thing), self.stage.sensors.get(sensor.index())) {
            (Some(view), Some(SensorWire::Arena(sense))) => view.list(*sense, arguments),
            (Some(view), Some(SensorWire::Bound(script))) => script.list(view, &mut Pathfinder::default(), arguments),
            _ => Vec::new(),
        }
    }

    pub fn is_set_by_hand(&self, sensor: SensorId) -> bool {
        matches!(self.stage.sensors.get(sensor.index()), Some(SensorWire::ByHand))
    }

    /// Its running actions that nothing binds, which wait to be finished by hand.
    pub fn waiting_actions(&self, thing: Thing) -> impl Iterator<Item = (ActionId, &str)> {
        let waiting = self.tasks(thing).iter().filter(|task| task.verb.is_none() && task.answer.is_none());
        waiting.filter_map(|task| task.action).map(|action| (action, self.stage.actions[action.index()].0.as_str()))
    }
}
