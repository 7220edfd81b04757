//! The examples that end each page of `--help`. A test runs them all.

pub(super) const OVERVIEW: &str = "\
Examples:
  ethogram sample xman
  ethogram xman.ethogram.json
  ethogram run xman.ethogram.json --scenario eat --seeds 1..5
  ethogram export xman.ethogram.json --format rust -o xman.rs

`ethogram help COMMAND` has examples of each command.

Exit status: 0 on success, 1 if the project has errors or a test failed, 2 if the call or a file could not be understood.";

pub(super) const SAMPLE: &str = "\
Examples:
  ethogram sample
  ethogram sample guard
  ethogram sample dungeon -o goblin.ethogram.json";

pub(super) const IMPORT: &str = "\
Examples:
  ethogram import door.scxml -o door.ethogram.json
  ethogram import level.tmj --blocking Walls -o level.ethogram.json";

pub(super) const CHECK: &str = "\
Examples:
  ethogram check guard.ethogram.json
  ethogram check dungeon.ethogram.json --behaviour Fight --json";

pub(super) const ORDERS: &str = "\
Examples:
  ethogram orders xman.ethogram.json
  ethogram orders dungeon.ethogram.json --behaviour Recover --limit 10 --json";

pub(super) const TRACE: &str = r#"Examples:
  ethogram trace dungeon.ethogram.json --inputs ticks.jsonl
  ethogram trace dungeon.ethogram.json --inputs ticks.jsonl --via json

where ticks.jsonl holds:
  {"set": {"health": 100}}
  {"dt": 50, "events": ["alarm"]}
  {"finish": {"go_to": "success"}}"#;

pub(super) const RUN: &str = "\
Examples:
  ethogram run xman.ethogram.json --scenario eat
  ethogram run xman.ethogram.json --scenario eat --seeds 1..20 --ticks 500 --json";

pub(super) const TRAIN: &str = "\
Examples:
  ethogram train squads.ethogram.json --scenario misjudged-learning --seeds 1..2 --ticks 1000
  ethogram train squads.ethogram.json --scenario transfer --seeds 7 --ticks 1000 --afresh";

pub(super) const TEST: &str = "\
Examples:
  ethogram test dungeon.ethogram.json
  ethogram test dungeon.ethogram.json --junit results.xml";

pub(super) const EXPORT: &str = "\
Examples:
  ethogram export guard.ethogram.json --format rust -o guard.rs
  ethogram export guard.ethogram.json --format json -o guard.json --watch
  ethogram export dungeon.ethogram.json --all --format rust -o monsters.rs
  ethogram export dungeon.ethogram.json --behaviour Fight --format svg -o fight.svg";

pub(super) const SEARCH: &str = "\
Examples:
  ethogram search --text run away
  ethogram search --like guard.ethogram.json --limit 5";

pub(super) const SIMILAR: &str = "\
Examples:
  ethogram similar guard.ethogram.json dungeon.ethogram.json --shape-only
  ethogram similar dungeon.ethogram.json#Fight dungeon.ethogram.json#Prowl --measure edit";

pub(super) const COMPLETIONS: &str = "\
Examples:
  ethogram completions bash >> ~/.bash_completion
  ethogram completions fish > ~/.config/fish/completions/ethogram.fish
  ethogram completions zsh > \"${fpath[1]}/_ethogram\"
  ethogram completions powershell >> $PROFILE";
