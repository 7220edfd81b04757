//! A crowd as bytes: little-endian words, which end with a hash of all before.

use super::schedule::Detail;
use super::seat::{Clock, Seat};
use super::{AgentId, Crowd, PackedEvent, Sleeper};
use crate::RestoreError;
use crate::portable::save::fingerprint;
use crate::vigil::ActionEnd;

const MARK: u64 = u64::from_le_bytes(*b"ETHOCRWD");
/// That of the saved agents inside it.
const VERSION: u64 = 2;

fn hash(words: &[u64]) -> u64 {
    fingerprint(words.iter().map(|&word| [word, 0]))
}

impl Detail {
    fn word(self) -> u64 {
        u64::from(self.phase) << 16 | u64::from(self.every)
    }

    fn of_word(word: u64) -> Option<Self> {
        Some(Self { every: word as u16, phase: (word >> 16) as u16 }).filter(|it| it.phase < it.every)
    }
}

impl<A: Sleeper> Crowd<A> {
    /// Its agents, with their ids, their levels of detail, and the events and ends that they have yet to be told of.
    ///
    /// A crowd of the other export can restore it.
    pub fn save(&mut self) -> Vec<u8> {
        self.schedule.file(&self.seats);
        self.schedule.sort_letters();
        let schedule = &self.schedule;
        let limit = u64::try_from(schedule.limit).ok().filter(|_| schedule.limit != usize::MAX).unwrap_or(u64::MAX);
        let mut words = vec![MARK, VERSION, self.clock.now, schedule.ticks, limit, schedule.cursor as u64];
        words.push(schedule.next_phases.len() as u64);
        words.extend(schedule.next_phases.iter().map(|next| next.word()));
        words.push(self.seats.len() as u64);
        for (place, seat) in self.seats.iter_mut().enumerate() {
            seat.catch_up(self.clock.now);
            words.extend([u64::from(seat.generation), u64::from(seat.agent.is_some())]);
            let Some(agent) = &seat.agent else { continue };
            words.extend([seat.reached, schedule.details[place].word()]);
            push_bytes(&mut words, &agent.saved());
            words.push(seat.ends().count() as u64);
            words.extend(seat.ends().flat_map(|end| [end.handle, end.succeeded.into()]));

            let id = AgentId { seat: place as u32, generation: seat.generation };
            let first = schedule.letters.partition_point(|letter| letter.to.seat < id.seat);
            let own = schedule.letters[first..].iter().take_while(|letter| letter.to.seat == id.seat);
            let own = own.filter(|letter| letter.to == id);
            words.push(own.clone().count() as u64);
            for (sender, parcel) in own.map(|letter| agent.pack(&letter.event)) {
                words.extend([u64::from(sender.is_some()), sender.unwrap_or(0)]);
                words.extend(parcel.as_flattened());
            }
        }
        words.push(hash(&words));
        words.into_iter().flat_map(u64::to_le_bytes).collect()
    }

    /// A crowd that carries on as the saved one would have. Each agent is made from its own saved bytes by `restore`.
    ///
    /// All are due in its first tick, since the behaviours and the world may have changed. One whose behaviour is gone,
    /// so that `restore` answers [`Changed`](RestoreError::Changed), is left out. If all are, that is the answer.
    pub fn restore(
        bytes: &[u8],
        mut restore: impl FnMut(&[u8]) -> Result<A, RestoreError>,
    ) -> Result<Self, RestoreError> {
        let mut is_any_gone = false;
        let crowd = Self::restore_some(bytes, |_, bytes| match restore(bytes) {
            Err(RestoreError::Changed) => {
                is_any_gone = true;
                Ok(None)
            }
            restored => restored.map(Some),
        })?;
        if is_any_gone && crowd.is_empty() { Err(RestoreError::Changed) } else { Ok(crowd) }
    }

    /// The same for a game that wants each agent's id, and itself chooses whom to leave out, by answering none.
    pub fn restore_some(
        bytes: &[u8],
        mut restore: impl FnMut(AgentId, &[u8]) -> Result<Option<A>, RestoreError>,
    ) -> Result<Self, RestoreError> {
        let (words, []) = bytes.as_chunks() else { return Err(RestoreError::Damaged) };
        let words: Vec<u64> = words.iter().copied().map(u64::from_le_bytes).collect();
        let rest = match &words[..] {
            [MARK, version, ..] if *version > VERSION => return Err(RestoreError::Newer),
            [MARK, VERSION, rest @ .., last] if *last == hash(&words[..words.len() - 1]) => rest,
            _ => return Err(RestoreError::Damaged),
        };
        let mut reader = Reader(rest);
        let mut crowd = Self::new();
        let [now, ticks, limit, cursor] = reader.words()?;
        crowd.clock = Clock { before: now, now: now.min(u64::MAX - 1) };
        crowd.schedule.ticks = ticks.min(u64::MAX / 2);
        crowd.set_limit(usize::try_from(limit).ok());
        for _ in 0..reader.word()? {
            crowd.schedule.next_phases.push(reader.detail()?);
        }
        for _ in 0..reader.word()? {
            crowd.read_seat(&mut reader, &mut restore)?;
        }
        crowd.schedule.cursor = cursor.min(crowd.seats.len() as u64) as usize;
        Ok(crowd)
    }

    fn read_seat(
        &mut self,
        reader: &mut Reader<'_>,
        restore: &mut impl FnMut(AgentId, &[u8]) -> Result<Option<A>, RestoreError>,
    ) -> Result<(), RestoreError> {
        let [generation, is_taken] = reader.words()?;
        let id = AgentId { seat: self.seats.len() as u32, generation: generation as u32 };
        self.schedule.make_room(id.index() + 1);
        if is_taken == 0 {
            self.seats.push(Seat::new(id.generation, None, 0));
            self.vacant.insert(id.seat);
            return Ok(());
        }
        let reached = reader.word()?.min(self.clock.now);
        self.schedule.details[id.index()] = reader.detail()?;
        let agent = restore(id, &reader.bytes()?)?;
        let mut seat = Seat::new(id.generation, None, reached);
        for _ in 0..reader.word()? {
            let [handle, succeeded] = reader.words()?;
            seat.note_end(ActionEnd { handle, succeeded: succeeded != 0 });
        }
        for _ in 0..reader.word()? {
            let packed = reader.event()?;
            if let Some(event) = agent.as_ref().and_then(|agent| agent.unpack(&packed)) {
                self.schedule.post(id, event);
            }
        }
        let Some(agent) = agent else {
            // Its id must not come to stand for another.
            self.seats.push(Seat::new(id.generation.wrapping_add(1), None, 0));
            self.vacant.insert(id.seat);
            self.schedule.clear_seat(id.index());
            return Ok(());
        };
        seat.give_to(agent);
        self.seats.push(seat);
        self.schedule.wake(id.index());
        Ok(())
    }
}

fn push_bytes(words: &mut Vec<u64>, bytes: &[u8]) {
    words.push(bytes.len() as u64);
    words.extend(bytes.chunks(8).map(|chunk| chunk.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))));
}

struct Reader<'a>(&'a [u64]);

impl Reader<'_> {
    fn words<const N: usize>(&mut self) -> Result<[u64; N], RestoreError> {
        let (words, rest) = self.0.split_first_chunk().ok_or(RestoreError::Damaged)?;
        self.0 = rest;
        Ok(*words)
    }

    fn word(&mut self) -> Result<u64, RestoreError> {
        self.words().map(|[word]| word)
    }

    fn detail(&mut self) -> Result<Detail, RestoreError> {
        Detail::of_word(self.word()?).ok_or(RestoreError::Damaged)
    }

    fn bytes(&mut self) -> Result<Vec<u8>, RestoreError> {
        let length = self.word()? as usize;
        let words = self.0.split_off(..length.div_ceil(8)).ok_or(RestoreError::Damaged)?;
        Ok(words.iter().flat_map(|word| word.to_le_bytes()).take(length).collect())
    }

    fn event(&mut self) -> Result<PackedEvent, RestoreError> {
        let [has_sender, sender] = self.words()?;
        let mut parcel = [[0; 3]; 9];
        for row in &mut parcel {
            *row = self.words()?;
        }
        Ok(((has_sender != 0).then_some(sender), parcel))
    }
}
