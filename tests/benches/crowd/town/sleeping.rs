//! The townsman in a `Crowd`, by either export. All that the game does to report is counted as the crowd's cost.

use ethogram_runtime::{
    ActionId, AgentId, Crowd, Event, EventId, Handle, Host, RunsIn, SensorId, Status, Thing, Value,
};

use super::Town;
use super::world::{ACTS, Act, Body, FRAME, LONGEST_ACTION, News, Time};

pub mod generated {
    include!(concat!(env!("OUT_DIR"), "/town.rs"));
}

const WHEEL_FRAMES: usize = (LONGEST_ACTION as usize + 1).next_power_of_two();

/// An action that will end, unless its body has started or stopped another by then.
#[derive(Clone, Copy)]
struct Ending {
    id: AgentId,
    handle: u64,
    checksum: u32,
}

pub struct Sleeping<A: ethogram_runtime::Sleeper, const CALLED: bool> {
    pub crowd: Crowd<A>,
    /// By the frame in which they end.
    endings: Vec<Vec<Ending>>,
    alarm: fn(u16) -> A::Event,
}

impl<A: ethogram_runtime::Sleeper, const CALLED: bool> Sleeping<A, CALLED> {
    pub fn new(agents: usize, new: impl Fn() -> A, alarm: fn(u16) -> A::Event) -> Self {
        let mut crowd = Crowd::new();
        (0..agents).for_each(|_| _ = crowd.add(new()));
        Self { crowd, endings: (0..WHEEL_FRAMES).map(|_| Vec::with_capacity(agents / 50)).collect(), alarm }
    }
}

pub fn generated_alarm(place: u16) -> generated::Message {
    generated::Event::Alarm { place: Some(generated::Thing(place.into())) }.into()
}

pub fn interpreted_alarm(place: u16) -> Event {
    Event::new(EventId::from_index(0), &[Thing(place.into()).into()])
}

/// Nobody leaves the town, so an agent's place in it is its id.
fn id_of(agent: usize) -> AgentId {
    AgentId::from_bits(agent as u64)
}

impl<A: for<'a> RunsIn<View<'a, CALLED>>, const CALLED: bool> Town for Sleeping<A, CALLED> {
    fn play(&mut self, bodies: &mut [Body], time: Time, news: &News) {
        for &change in &news.changes {
            self.crowd.report_change(id_of(change.agent), generated::sensors::HUNGER);
            if bodies[change.agent].change(change) {
                self.crowd.report_change(id_of(change.agent), generated::sensors::DANGER);
            }
        }
        for &(agent, place) in &news.alarms {
            self.crowd.send(id_of(agent), (self.alarm)(place));
        }
        for Ending { id, handle, checksum } in self.endings[time.frame as usize % WHEEL_FRAMES].drain(..) {
            if bodies[id.index()].checksum == checksum {
                self.crowd.report_end(id, Handle(handle), true);
            }
        }
        for turn in self.crowd.tick(FRAME) {
            let id = turn.id();
            turn.run(&mut View { id, body: &mut bodies[id.index()], frame: time.frame, endings: &mut self.endings });
        }
    }
}

/// One agent's view of the town.
pub struct View<'a, const CALLED: bool> {
    id: AgentId,
    body: &'a mut Body,
    frame: u32,
    endings: &'a mut [Vec<Ending>],
}

impl<const CALLED: bool> View<'_, CALLED> {
    #[inline]
    fn begin(&mut self, act: Act, handle: u64, place: Option<u64>) {
        self.body.start(act, place.unwrap_or(0) as u16, self.frame);
        let ending = Ending { id: self.id, handle, checksum: self.body.checksum };
        self.endings[self.body.ends_at as usize % WHEEL_FRAMES].push(ending);
    }
}

impl<const CALLED: bool> Host for View<'_, CALLED> {
    #[inline]
    fn sense(&mut self, sensor: SensorId, _: &[Value]) -> Value {
        match sensor.index() {
            0 => self.body.danger::<CALLED>().into(),
            1 => self.body.hunger::<CALLED>().into(),
            2 => Thing(self.body.workplace::<CALLED>().into()).into(),
            3 => Thing(self.body.inn::<CALLED>().into()).into(),
            _ => Thing(self.body.home::<CALLED>().into()).into(),
        }
    }

    #[inline]
    fn start(&mut self, action: ActionId, handle: Handle, arguments: &[Value]) -> Status {
        self.begin(ACTS[action.index()], handle.0, arguments.first().and_then(|it| it.as_thing()).map(|it| it.0));
        Status::Running
    }

    fn update(&mut self, _: ActionId, _: Handle) -> Status {
        unreachable!("a reported action is never polled")
    }

    #[inline]
    fn stop(&mut self, _: ActionId, _: Handle) {
        self.body.stop(self.frame);
    }
}

macro_rules! places {
    ($($name:ident),*) => {$(
        #[inline]
        fn $name(&self) -> Option<generated::Thing> {
            Some(generated::Thing(self.body.$name::<CALLED>().into()))
        }
    )*};
}

macro_rules! actions {
    ($($act:ident: $start:ident($($place:ident)?) $update:ident $stop:ident),*) => {$(
        #[inline]
        fn $start(&mut self, handle: generated::Handle $(, $place: Option<generated::Thing>)?) -> generated::Status {
            self.begin(Act::$act, handle.0, None$(.or($place.map(|thing| thing.0)))?);
            generated::Status::Running
        }

        fn $update(&mut self, _: generated::Handle) -> generated::Status {
            unreachable!("a reported action is never polled")
        }

        #[inline]
        fn $stop(&mut self, _: generated::Handle) {
            self.body.stop(self.frame);
        }
    )*};
}

impl<const CALLED: bool> generated::Game for View<'_, CALLED> {
    #[inline]
    fn danger(&self) -> bool {
        self.body.danger::<CALLED>()
    }

    #[inline]
    fn hunger(&self) -> f32 {
        self.body.hunger::<CALLED>()
    }

    places!(workplace, inn, home);
    actions!(
        GoTo: start_go_to(place) update_go_to stop_go_to,
        Work: start_work() update_work stop_work,
        Eat: start_eat() update_eat stop_eat,
        Look: start_look() update_look stop_look
    );
}
