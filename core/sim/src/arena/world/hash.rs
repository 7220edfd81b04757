//! A hash of a world, which is the same on every platform.

use ethogram_model::project::stage::Tile;
use ethogram_runtime::Value;
use ethogram_runtime::internal::Words;

use super::{World, mixed};
use crate::arena::body::Figure;
use crate::arena::geometry::Point;
use crate::arena::mind::Mind;

struct Digest(u64);

impl Digest {
    fn words(&mut self, words: impl IntoIterator<Item = u64>) {
        self.0 = mixed(words.into_iter().fold(self.0, mixed), u64::MAX);
    }

    fn numbers(&mut self, numbers: impl IntoIterator<Item = f32>) {
        self.words(numbers.into_iter().map(|number| number.to_bits().into()));
    }

    fn points(&mut self, points: impl IntoIterator<Item = Point>) {
        self.numbers(points.into_iter().flat_map(|point| [point.x, point.y]));
    }

    fn tiles(&mut self, tiles: impl IntoIterator<Item = Tile>) {
        self.points(tiles.into_iter().map(Point::centre_of));
    }

    fn values(&mut self, values: &[Value]) {
        for value in values {
            self.words([
                value.as_yes_no().into(),
                value.as_choice().into(),
                value.as_thing().map_or(0, |thing| thing.0),
            ]);
            self.numbers(value.as_position().into_iter().chain([value.as_number()]));
        }
    }

    fn figure(&mut self, figure: &Figure) {
        self.words([figure.id.0, figure.kind.into(), figure.team.into()]);
        self.numbers([figure.at.x, figure.at.y, figure.heading].into_iter().chain(figure.properties.iter().copied()));
    }

    fn mind(&mut self, Mind { agent, knowledge, doing, inbox, driven, by_hand, .. }: &Mind) {
        self.words(agent.iter().map(|agent| agent.digest()).chain([doing.random.0, u64::from(*driven)]));
        self.words([
            doing.steering.0 as u64,
            doing.steering.1 as u64,
            doing.patrol.map_or(0, |patrol| patrol.1 as u64),
        ]);
        self.words(knowledge.seen.words().map(u64::from));
        for sighting in &knowledge.sightings {
            self.figure(&sighting.figure);
            self.words([sighting.tick.into(), sighting.missing.into()]);
        }
        self.tiles(knowledge.marked_tiles());
        self.words(knowledge.marks.iter().map(|mark| mark.1.into()));
        self.points(knowledge.noise.map(|noise| noise.0));
        for task in &doing.tasks {
            self.words([
                task.verb.map_or(u64::MAX, |verb| verb as u64),
                task.began.into(),
                task.answer.map_or(2, u64::from),
            ]);
            self.values(&task.arguments);
            self.tiles(task.travel.ahead().iter().copied());
        }
        for event in inbox {
            self.words([event.id().index() as u64, event.sender().map_or(0, |sender| sender.0)]);
            self.values(event.fields());
        }
        by_hand.iter().for_each(|set| self.values(&[set.value]));
    }
}

impl World {
    pub fn hash(&self) -> u64 {
        let mut digest = Digest(0);
        digest.words([self.ticks.into(), self.random.0, self.last_id, self.ended.into()]);
        digest.words(self.tallies.iter().map(|tally| tally.to_bits()));
        for pairs in &self.holding {
            digest.words(pairs.iter().flat_map(|pair| [pair.0, pair.1]).map(|thing| thing.map_or(0, |thing| thing.0)));
        }
        for (body, mind) in self.bodies.iter().zip(&self.minds) {
            digest.figure(&body.figure);
            digest.points([body.velocity]);
            digest.words(body.accruals.iter().flat_map(Words::to_words));
            digest.words(body.carrier.map(|carrier| carrier.0));
            mind.iter().for_each(|mind| digest.mind(mind));
        }
        for squad in &self.squads {
            digest.words(squad.coordinator.save().into_iter().map(u64::from));
        }
        digest.0
    }
}
