//! Rewinding, asking why, editing and carrying on, and all that builds on a recording.

use egui::{Key, Modifiers};
use ethogram_core::Project;
use ethogram_core::recording::Recording;

use super::driver::Driver;

fn sample(name: &str, edits: &[(&str, &str)]) -> Project {
    let text = ethogram_samples::named(name).unwrap().text.to_owned();
    let edit = |text: String, (old, new): &(&str, &str)| {
        assert!(text.contains(old), "{old} is not in the sample");
        text.replace(old, new)
    };
    ethogram_core::file::from_text(&edits.iter().fold(text, edit)).unwrap()
}

/// Xman waits until he is nearly starved, which is after tick 400.
fn fasting_xman() -> Driver {
    Driver::with_project(sample("xman", &[("power < 60", "power < 10")]))
}

fn recording(driver: &Driver) -> &Recording {
    driver.editor().workspace.run.recording().unwrap()
}

fn meals(driver: &Driver) -> f64 {
    recording(driver).now().measures()[0].1
}

fn play_to(driver: &mut Driver, tick: u32) {
    driver.click("Play");
    driver.wait_until("the run to get there", |driver| recording(driver).tick() >= tick);
    driver.key(Key::F5);
    driver.fill("Go to tick", &tick.to_string());
    assert_eq!(recording(driver).tick(), tick);
}

#[track_caller]
fn assert_shows(driver: &Driver, text: &str) {
    assert!(driver.shows(text), "{text:?} is not among {:#?}", driver.labels());
}

#[test]
fn a_designer_rewinds_asks_why_not_changes_the_threshold_and_sees_the_other_outcome() {
    let mut driver = fasting_xman();
    play_to(&mut driver, 300);
    assert_eq!(meals(&driver), 0.0);

    let timeline = driver.rect("Timeline");
    driver.drag(timeline.lerp_inside([0.6, 0.05]), timeline.lerp_inside([0.1, 0.05]));
    let rewound = recording(&driver).tick();
    assert!((30..70).contains(&rewound), "it is at tick {rewound}");

    driver.click("Action: Consume nearest Food");
    driver.key(Key::F3);
    let power = recording(&driver).replay(rewound - 1).simulation.world().unwrap().bodies()[0].figure.properties[0];
    assert_shows(&driver, &format!("it needs power below 10, and power was {}.", (power * 10.0).round() / 10.0));
    assert_shows(&driver, "The condition has been false since tick 1.");

    driver.click("Show “Power below 10”");
    let threshold = driver.labels().into_iter().find(|label| label.ends_with("compared with")).unwrap();
    driver.fill(&threshold, "60");
    assert_eq!(recording(&driver).tick(), rewound, "the edit keeps the place");
    assert_shows(&driver, "An older version was running");
    play_to(&mut driver, 300);
    assert!(meals(&driver) > 0.0);

    driver.click(&format!("First difference at tick {}", rewound + 1));
    assert_eq!(recording(&driver).tick(), rewound + 1);
}

#[test]
fn the_last_good_version_runs_while_an_edit_has_errors() {
    let mut driver = Driver::with_project(sample("xman", &[]));
    play_to(&mut driver, 20);
    let broken = sample("xman", &[("power < 60", "vigour < 60")]);
    driver.editor_mut().workspace.document.edit("break it", |project, _| *project = broken);
    driver.settle();
    play_to(&mut driver, 60);
    assert_shows(&driver, "the last good version keeps running");
}

#[test]
fn stepping_back_by_node_retraces_the_steps_forwards() {
    let mut driver = Driver::with_project(sample("guard", &[]));
    let place = |driver: &Driver| {
        let workspace = &driver.editor().workspace;
        (workspace.run.tick(), workspace.run.current().copied(), workspace.location)
    };
    let forwards: Vec<_> = (0..7).map(|_| (driver.key(Key::F6), place(&driver)).1).collect();
    assert!(forwards[6].0 > 1 && forwards[0].2.unwrap().behaviour != forwards[3].2.unwrap().behaviour, "{forwards:?}");
    for earlier in forwards.iter().rev().skip(1) {
        driver.keys(Modifiers::SHIFT, Key::F6);
        assert_eq!(place(&driver), *earlier);
    }
}

#[test]
fn a_breakpoint_is_run_to_and_gone_back_to() {
    let mut driver = Driver::with_project(sample("xman", &[]));
    driver.click("Action: Consume nearest Food");
    driver.key(Key::F9);
    let mut hit = |modifiers| {
        driver.keys(modifiers, Key::F9);
        driver.wait_until("a hit", |driver| !driver.editor().workspace.run.is_playing());
        (recording(&driver).tick(), meals(&driver))
    };
    let (first, second) = (hit(Modifiers::COMMAND), hit(Modifiers::COMMAND));
    assert!(second.0 > first.0 && second.1 == first.1 + 1.0, "{first:?} {second:?}");
    assert_eq!(hit(Modifiers::SHIFT), first);
}

#[test]
fn a_test_is_made_from_a_run_and_a_failure_opens_at_its_seed_and_tick() {
    let mut driver = Driver::with_project(sample("xman", &[]));
    driver.editor_mut().workspace.document.edit("start afresh", |project, _| project.tests.clear());
    play_to(&mut driver, 250);
    driver.click("Make a test from this run");
    driver.click("Run the tests");
    driver.wait_until("the tests", |driver| driver.shows("parts reached"));
    assert!(!driver.shows("It held in"));

    driver.fill("First seed of the test", "4");
    driver.choose("Expectation 1, kind", "Never");
    driver.choose("Expectation 1, subject", "Go to food");
    driver.click("Run the tests");
    driver.wait_until("the failure", |driver| driver.shows("For Xman 1, “Go to food” begins."));
    driver.click("Open seed 4 at tick 1");
    assert_eq!((recording(&driver).seed(), recording(&driver).tick()), (4, 1));
}

#[test]
fn a_saved_run_opens_for_a_colleague_with_its_project() {
    let mut author = fasting_xman();
    play_to(&mut author, 120);
    author.click("Save this run as a recording…");
    let path = author.give_path("fasting.ethogram-run");

    let mut colleague = Driver::new();
    colleague.command("Open a recording");
    colleague.enter(path.to_str().unwrap());
    colleague.wait_until("the run", |it| {
        it.editor().workspace.run.recording().is_some_and(|it| it.journal().end() > 0 && !it.is_film())
    });
    colleague.settle();
    colleague.fill("Go to tick", "120");
    assert_eq!(
        (colleague.project(), recording(&colleague).now().hash()),
        (author.project(), recording(&author).now().hash())
    );

    std::fs::write(&path, "not a recording").unwrap();
    colleague.command("Open a recording");
    colleague.enter(path.to_str().unwrap());
    assert_shows(&colleague, "fasting.ethogram-run: This is not an Ethogram recording.");
}

#[test]
fn an_old_recording_of_a_game_says_why_its_lights_stop_and_shows_the_rest() {
    let project = ethogram_tests::miser::project();
    let bytes = ethogram_tests::miser::recording(&project, 1);
    let mut driver = Driver::with_project(project);
    let path = driver.path("old.recording");
    std::fs::write(&path, bytes).unwrap();
    driver.command("Open a recording");
    driver.enter(path.to_str().unwrap());
    driver.wait_until("the reason", |driver| driver.shows("The diagram is not lit from tick 20 on."));
    driver.settle();
    driver.fill("Go to tick", "150");
    assert_eq!(recording(&driver).tick(), 150);
    assert_shows(&driver, "This recording has no variables for this tick.");
    driver.click("Log tab");
    assert_shows(&driver, "The game answered that “work” failed");
}

#[test]
fn an_experiment_shows_a_table_and_exports_it() {
    let mut driver = Driver::with_project(sample("xman", &[]));
    driver.command("Experiments");
    driver.choose("What to compare", "Xman’s power");
    driver.fill("Length of the experiment", "5");
    driver.fill("Last seed of the experiment", "2");
    driver.click("Run the experiment");
    driver.wait_until("the results", |driver| driver.has("Export CSV…"));
    driver.settle();
    assert!(driver.painted("Mean")[0].height() < 20.0);
    driver.click("Export CSV…");
    let csv = std::fs::read_to_string(driver.give_path("results.csv")).unwrap();
    assert!(csv.lines().count() == 4 && csv.contains("\"Xman’s power 90\",\"meals\",2,0,0,0"), "{csv}");
}

#[test]
fn a_plot_follows_the_tick_on_show() {
    let mut driver = fasting_xman();
    play_to(&mut driver, 100);
    driver.click("Watch tab");
    driver.click("Plot a number");
    driver.choose("Plot 1", "power");
    // It starts at 45, and falls by 4 in a second.
    driver.wait_until("the plot", |driver| driver.shows("Plot of power: 37"));
    (0..25).for_each(|_| driver.keys(Modifiers::SHIFT, Key::F7));
    assert_shows(&driver, "Plot of power: 39");
}

#[test]
fn every_lane_is_in_view_and_no_notice_or_share_of_time_covers_anything() {
    let mut driver = Driver::with_project(sample("guard", &[]));
    driver.click("Step tick");
    driver.command("Show where the time went");
    driver.editor_mut().workspace.notify("Look here.");
    driver.settle();
    let timeline = driver.rect("Timeline");
    assert!(driver.rect("Watch Thief 1").bottom() <= timeline.bottom());
    assert!(driver.painted("Look here.")[0].bottom() < timeline.top());
    assert!(driver.painted("100%").iter().any(|share| driver.rect("State: Patrol").intersects(*share)));
}

#[test]
fn the_tests_panel_says_that_an_error_anywhere_fails_the_tests() {
    use ethogram_tests::draw::{action, tree};
    const WARNING: &str = "The tests do not pass while the project has errors.";
    let mut project = sample("xman", &[]);
    project.tests.truncate(1);
    let mut driver = Driver::with_project(project);
    driver.command("Run the tests");
    driver.wait_until("the tests", |driver| driver.shows("parts reached"));
    assert!(!driver.shows(WARNING));
    let broken = tree("Broken", action("no_such_action"));
    driver.editor_mut().workspace.document.edit("break it", |project, _| project.behaviours.push(broken));
    driver.wait_until("the warning", |driver| driver.shows(WARNING));
}

#[test]
fn leaving_a_project_waits_for_the_run_that_is_being_saved() {
    let mut driver = fasting_xman();
    let (path, ctx) = (driver.path("slow.ethogram-run"), driver.harness.ctx.clone());
    let written = path.clone();
    driver.editor_mut().workspace.document.mark_saved();
    driver.editor_mut().workspace.start_saving(&ctx, move || {
        std::thread::sleep(std::time::Duration::from_secs(1));
        std::fs::write(written, "run").unwrap();
        ethogram::editor::JobResult::Notice("Saved".into())
    });
    driver.harness.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::N);
    driver.harness.run_steps(3);
    assert!(path.exists());
}

#[test]
fn the_bench_shows_no_variable_that_the_arbiter_made_up() {
    let text = ethogram_samples::named("tileworld").unwrap().text;
    let mut driver = Driver::with_project(ethogram_core::file::from_text(text).unwrap());
    driver.editor_mut().workspace.show(ethogram::editor::Panel::Bench);
    driver.settle();
    assert!(driver.shows("On the bench"));
    assert!(!driver.shows("@"), "{:?}", driver.labels());
}
