use ethogram_core::project::PatternReading;
use ethogram_runtime::internal::Random;
use ethogram_runtime::internal::table::frequency;

use super::*;

/// Table 2's actions from 1: Idle, Jump, spiN, side kick (M), Kick and High kick.
const LETTERS: &str = ".JNMKH";

fn ninja(power: f32, change: impl FnOnce(&mut PatternReading)) -> Actor {
    let project = changed(DUEL, |table| change(table.reading.as_mut().unwrap()));
    let mut ninja = Actor::new(&program(&project), &["reads_patterns"]);
    ninja.set("power", power);
    ninja
}

impl Actor {
    /// Each action lasts a tick, with an idle one before it. Answers the goal for each.
    fn face(&mut self, actions: &str) -> Vec<String> {
        let answer = |letter| {
            self.set("move_of", 1.0).tick(20);
            self.set("move_of", LETTERS.find(letter).unwrap() as f32 + 1.0).tick(20)
        };
        actions.chars().filter(|&letter| letter != ' ').map(answer).collect()
    }

    fn pattern(&self) -> String {
        self.mindset().dossier.unwrap().habit().iter().map(|&action| &LETTERS[action as usize - 1..][..1]).collect()
    }

    fn hits_and_misses(&self) -> (u32, u32) {
        self.mindset().dossier.map(|dossier| (dossier.hits, dossier.misses)).unwrap()
    }
}

#[test]
fn jump_high_kick_kick_leads_to_high_kick_crouch_high_kick() {
    let mut strong = ninja(90.0, |_| ());
    strong.face("JHK N JHK M");
    assert_eq!(strong.pattern(), "JHK");
    assert_eq!(strong.face("JHK"), ["High kick", "Crouch", "High kick"]);
    assert_eq!(strong.hits_and_misses(), (2, 0));
    // The counters are scheduled whatever its power, and only the first step is left to planning.
    let mut weak = ninja(10.0, |_| ());
    assert_eq!(weak.face("JHK N JHK M")[..3], ["Block", "Escape", "Escape"]);
    assert_eq!(weak.face("JHK N"), ["Block", "Crouch", "High kick", "Stealth"]);
}

#[test]
fn a_counter_begins_early_and_planning_returns_on_a_miss() {
    let mut ninja = ninja(10.0, |_| ());
    ninja.face("JHK N JHK M J");
    assert_eq!([ninja.tick(380), ninja.tick(20)], ["Block", "Crouch"]);
    let mut waiting = ninja.clone();
    assert_eq!(ninja.face("NK"), ["Stealth", "Escape"]);
    assert_eq!(waiting.set("move_of", 1.0).tick(700), "Attack");
    assert_eq!([ninja.hits_and_misses(), waiting.hits_and_misses()], [(0, 1); 2]);
}

#[test]
fn each_setting_counts() {
    let found = |actions, change: fn(&mut PatternReading)| {
        let mut ninja = ninja(90.0, change);
        ninja.face(actions);
        ninja.pattern()
    };
    assert_eq!(found("JHK JHK", |it| it.support = 3), "");
    assert_eq!(found("JHK N JHK M JHK", |it| it.support = 3), "JHK");
    assert_eq!(found("JH N JH M", |it| it.length = 2), "JH");
    assert_eq!(found("JNHK JHMK", |it| it.gaps = 0), "");
    assert_eq!(found("JNHK JHMK", |it| it.gaps = 1), "JHK");
    assert_eq!(found("JHK NM JHK", |it| it.window = 8), "JHK");
    assert_eq!(found("JHK NM JHK", |it| it.window = 7), "");
    assert_eq!(found("KK KK", |it| it.length = 2), "KK");
}

#[test]
fn a_gap_suspends_the_counters_and_the_next_step_resumes_them() {
    let mut ninja = ninja(10.0, |it| it.gaps = 1);
    ninja.face("JHK JHK");
    assert_eq!(ninja.face("JNHK"), ["Block", "Stealth", "Crouch", "High kick"]);
}

#[test]
fn it_forgets_when_the_opponent_changes_style() {
    let mut ninja = ninja(90.0, |it| it.window = 64);
    ninja.face(&"JHK ".repeat(12));
    ninja.face("JNM JNM");
    assert_eq!(ninja.pattern(), "JHK");
    // The old pattern is still by far the most frequent in the window.
    ninja.face("JNM");
    assert_eq!((ninja.pattern(), ninja.hits_and_misses()), ("JNM".into(), (0, 0)));
}

#[test]
fn a_saved_agent_remembers_the_pattern_and_its_place_in_it() {
    let mut ninja = ninja(10.0, |_| ());
    ninja.face("JHK JHK J");
    ninja.agent = Agent::restore(&ninja.game.program, &ninja.agent.save()).unwrap();
    assert_eq!(ninja.face("HK"), ["Crouch", "High kick"]);
}

/// The most occurrences that follow one another, by trying every way.
fn occurrences(history: &[u32], sequence: &[u32], gaps: usize) -> u32 {
    fn ends(history: &[u32], rest: &[u32], at: usize, gaps: usize) -> Vec<usize> {
        match rest {
            [step, ..] if history.get(at) != Some(step) => Vec::new(),
            [_, rest @ ..] if !rest.is_empty() => {
                (1..=gaps + 1).flat_map(|on| ends(history, rest, at + on, gaps)).collect()
            }
            _ => vec![at + 1],
        }
    }
    let all = (0..history.len()).flat_map(|at| ends(history, sequence, at, gaps));
    all.map(|end| 1 + occurrences(&history[end..], sequence, gaps)).max().unwrap_or(0)
}

#[test]
fn the_pattern_is_as_frequent_as_any_that_a_full_search_finds() {
    let mut random = Random::seeded(9);
    let ninjas = [0, 1, 2].map(|gaps| ninja(90.0, |it| (it.gaps, it.window, it.forget_after) = (gaps, 12, 32)));
    for round in 0..60 {
        let (gaps, mut ninja) = (round % 3, ninjas[round % 3].clone());
        ninja.face(&String::from_iter((0..16).map(|_| ["J", "N", "M"][random.between(0, 2) as usize])));
        // It looks again once no occurrence is under way.
        ninja.set("move_of", 1.0).tick(5000);
        ninja.face("K");
        let dossier = ninja.mindset().dossier.unwrap();
        let count = |sequence: &[u32]| {
            let count = occurrences(dossier.recent_actions(), sequence, gaps);
            assert_eq!(frequency(dossier.recent_actions(), sequence, gaps as u32).0, count);
            count
        };
        let most = (0..27).map(|all| count(&[all / 9 + 2, all / 3 % 3 + 2, all % 3 + 2])).max().unwrap();
        assert_eq!((!dossier.habit().is_empty()).then(|| count(dossier.habit())), (most >= 2).then_some(most));
    }
}
