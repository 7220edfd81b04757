//! Whatever the drives and the world, nothing is over-allocated and nothing gives way to what is weaker.

use std::collections::BTreeMap;

use ethogram_runtime::internal::Random;

use super::*;

const MOST_THINGS: u64 = 4;
/// In tenths.
const ATTENTION: u64 = 10;

/// What a drive asks for: tenths of attention, and coins from one purse. With no number, the whole purse.
struct Asks {
    attention: u64,
    coins: Option<Option<u64>>,
}

/// The things that run, by drive.
type Running = BTreeMap<u64, u64>;

struct World {
    asks: Vec<Asks>,
    purses: BTreeMap<u64, u64>,
}

impl World {
    fn takes(&self, drive: u64, purse: u64) -> u64 {
        self.asks[drive as usize]
            .coins
            .map_or(0, |coins| coins.unwrap_or(self.purses.get(&purse).copied().unwrap_or(0).max(1)))
    }

    fn fits(&self, running: &Running) -> bool {
        let from =
            |purse: u64| running.iter().filter(|it| *it.1 == purse).map(|it| self.takes(*it.0, purse)).sum::<u64>();
        running.keys().map(|&drive| self.asks[drive as usize].attention).sum::<u64>() <= ATTENTION
            && running.values().all(|&purse| from(purse) <= self.purses.get(&purse).copied().unwrap_or(0))
    }
}

/// Its needs are its own, its step's, or one of each.
fn random_drive(number: u64, random: &mut Random) -> (Json, Asks) {
    let asks = Asks {
        attention: random.between(0, 6),
        coins: [None, Some(None), Some(Some(random.between(1, 9))), Some(Some(3))][random.between(0, 3) as usize],
    };
    let amount = asks.coins.flatten().map_or(String::new(), |coins| coins.to_string());
    let coins = Vec::from_iter(asks.coins.map(|_| json!({ "resource": "Gold", "name": "purse", "amount": amount })));
    let needs =
        [coins, vec![json!({ "resource": "Attention", "amount": format!("{} / 10", asks.attention) })]].concat();
    let (own, steps) = if random.between(0, 1) == 0 { (needs, Vec::new()) } else { (Vec::new(), needs) };
    let with = json!({ "who": number.to_string(), "it": if asks.coins.is_some() { "purse" } else { "nothing" } });
    let step = json!({ "needs": steps, "do": { "action": { "name": "work", "with": with } } });
    let urgency = format!("range_of(best(packs, size_of(it) = {}, 0))", 100 + number);
    let drive = json!({ "name": format!("Drive{number}"), "urgency": urgency, "needs": own, "retry": 0, "plans": [{ "steps": [step] }] });
    (drive, asks)
}

fn check(seed: u64) -> usize {
    let random = &mut Random::seeded(seed);
    let count = random.between(2, 8);
    let (drives, asks): (Vec<Json>, Vec<Asks>) = (0..count).map(|number| random_drive(number, random)).unzip();
    let resources = json!([{ "name": "Attention" }, { "name": "Gold", "among": "purses", "quantity": "size_of(it)" }]);
    let (mut play, mut world) =
        (Play::new(json!({ "resources": resources, "drives": drives })), World { asks, purses: BTreeMap::new() });
    let tokens: Vec<u64> = (100..100 + count).collect();
    play.list("packs", &tokens).mark("size_of", &Vec::from_iter(tokens.iter().map(|&token| (token, token as f32))));
    let (mut urgencies, mut running, mut displaced) = (vec![0; count as usize], Running::new(), 0);
    for tick in 0..25 {
        let drive = random.between(0, count - 1);
        urgencies[drive as usize] = random.between(4, 10);
        play.mark("range_of", &[(100 + drive, urgencies[drive as usize] as f32 / 10.0)]);
        if random.between(0, 2) == 0 {
            let (purse, coins) = (random.between(1, MOST_THINGS), random.between(0, 14));
            world.purses.insert(purse, coins);
            world.purses.retain(|_, coins| *coins > 1);
            play.mark("size_of", &[(purse, coins as f32)])
                .list("purses", &Vec::from_iter(world.purses.keys().copied()));
        }
        let (before, fitted) = (running.clone(), world.fits(&running));
        for call in play.tick().split(", ").filter(|call| !call.is_empty()) {
            let numbers: Vec<u64> = call.split(' ').filter_map(|word| word.parse().ok()).collect();
            _ = if call.starts_with("start") {
                running.insert(numbers[0], *numbers.get(1).unwrap_or(&0))
            } else {
                running.remove(&numbers[0])
            };
            assert!(!fitted || world.fits(&running), "seed {seed}, tick {tick}: over-allocated at {call}");
        }
        assert!(world.fits(&running), "seed {seed}, tick {tick}: over-allocated");

        let mut order: Vec<u64> = (0..count).filter(|&drive| urgencies[drive as usize] > 5).collect();
        order.sort_by_key(|&drive| std::cmp::Reverse(urgencies[drive as usize]));
        let mut stronger = Running::new();
        for drive in order {
            let can_have = |&purse: &u64| world.fits(&stronger.clone().into_iter().chain([(drive, purse)]).collect());
            let choices = if world.asks[drive as usize].coins.is_some() { 1..=MOST_THINGS } else { 0..=0 };
            let now = running.get(&drive);
            assert_eq!(
                now.is_some(),
                choices.clone().any(|purse| can_have(&purse)),
                "seed {seed}, tick {tick}: drive {drive}"
            );
            match before.get(&drive) {
                Some(kept) if can_have(kept) => {
                    assert_eq!(now, Some(kept), "seed {seed}, tick {tick}: drive {drive} was moved")
                }
                kept => displaced += usize::from(kept.is_some()),
            }
            stronger.extend(now.map(|&purse| (drive, purse)));
        }
        assert_eq!(stronger, running, "seed {seed}, tick {tick}: a weak drive runs");
    }
    displaced
}

#[test]
fn no_resource_is_over_allocated_and_no_task_is_displaced_by_a_weaker_one() {
    let displaced: usize = (0..200).map(check).sum();
    assert!(displaced > 200, "only {displaced} tasks were displaced, so little was tried");
}
