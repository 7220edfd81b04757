//! The thesis's two claims, and learning by means, over 50 seeds: a table of means, and the plots in `docs/images`.

use std::fmt::Write;

use ethogram_core::arena::{Stage, Training, World, ticks_in};
use ethogram_core::experiment::Estimate;
use ethogram_core::project::Table;
use ethogram_core::{Project, file};

const SEEDS: std::ops::RangeInclusive<u64> = 1..=50;
const TRAINING_SEEDS: std::ops::RangeInclusive<u64> = 101..=110;
const COLOURS: [&str; 4] = ["#626b7d", "#1d63d8", "#cc5f0a", "#137a49"];

/// One scenario's first measure: for each seed, its value at each second. `others` holds each other's last.
struct Arm {
    name: String,
    runs: Vec<Vec<f64>>,
    others: Vec<Vec<f64>>,
}

impl Arm {
    fn run(project: &Project, scenario: &str, name: &str) -> Self {
        let scenario = project.scenario_named(scenario).expect("the sample has it");
        let stage = Stage::new(project, scenario).expect("the sample has no errors");
        let mut arm =
            Self { name: name.into(), runs: Vec::new(), others: vec![Vec::new(); scenario.measures.len() - 1] };
        for seed in SEEDS {
            let mut world = World::new(&stage, seed);
            let mut values = vec![world.measures()[0].1];
            while !world.is_over() {
                (0..ticks_in(1.0)).for_each(|_| world.tick());
                values.push(world.measures()[0].1);
            }
            arm.runs.push(values);
            arm.others.iter_mut().zip(&world.measures()[1..]).for_each(|(other, measure)| other.push(measure.1));
        }
        arm
    }

    fn run_all<'a>(all: impl Iterator<Item = (&'a Project, &'a str, &'a str)>) -> Vec<Self> {
        std::thread::scope(|scope| {
            let threads =
                Vec::from_iter(all.map(|(project, scenario, name)| scope.spawn(|| Self::run(project, scenario, name))));
            threads.into_iter().map(|thread| thread.join().expect("a run does not panic")).collect()
        })
    }

    /// The first measure alone, as if the runs had ended sooner.
    fn power_until(mut self, second: usize) -> Self {
        self.runs.iter_mut().for_each(|run| run.truncate(second + 1));
        self.others.clear();
        self
    }

    fn at(&self, second: usize) -> Vec<f64> {
        self.runs.iter().map(|run| run[second]).collect()
    }

    fn seconds(&self) -> usize {
        self.runs[0].len() - 1
    }
}

fn interval(values: &[f64]) -> (f64, f64) {
    Estimate::of(values).map_or((0.0, 0.0), |it| (it.mean, it.margin.unwrap_or(0.0)))
}

/// Each line is compared with the first, seed by seed.
fn print_table(arms: &[Arm]) {
    let shown = |values: &[f64]| format!("{:.1} ± {:.1}", interval(values).0, interval(values).1);
    for arm in arms {
        let last = arm.at(arm.seconds());
        let gains: Vec<f64> = last.iter().zip(arms[0].at(arm.seconds())).map(|(own, first)| own - first).collect();
        let [lower, higher] = [-1.0, 1.0].map(|sign| gains.iter().filter(|&gain| gain * sign > 0.0).count());
        let others: Vec<String> = arm.others.iter().map(|other| format!(" {} |", shown(other))).collect();
        println!(
            "| {} | {} | {} | {lower} lower, {higher} higher |{}",
            arm.name,
            shown(&last),
            shown(&gains),
            others.concat()
        );
    }
}

/// Each mean as a line, in a band that is its 95% interval.
fn plot(name: &str, title: &str, top: f64, arms: &[Arm]) {
    let seconds = arms[0].seconds();
    let point =
        |second: usize, value: f64| (56.0 + 470.0 * second as f64 / seconds as f64, 280.0 - 240.0 * value / top);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 640 320\" width=\"640\" height=\"320\" font-family=\"Inter, \
         sans-serif\" font-size=\"12\" fill=\"#424a5a\">\n<title>{title}</title>\n<rect width=\"640\" height=\"320\" \
         fill=\"#fff\"/>\n<text x=\"56\" y=\"22\" font-weight=\"600\">{title}</text>\n"
    );
    for step in 0..=5 {
        let (value, second) = (top * f64::from(step) / 5.0, seconds * step as usize / 5);
        let (x, y) = point(second, value);
        _ = writeln!(
            svg,
            r##"<path d="M56 {y}H526" stroke="#dadee6"/><text x="48" y="{}" text-anchor="end">{value}</text>"##,
            y + 4.0
        );
        _ = writeln!(svg, r#"<text x="{x}" y="300" text-anchor="middle">{second} s</text>"#);
    }
    for ((arm, colour), place) in arms.iter().zip(COLOURS).zip(0..) {
        let edge = |side: f64| {
            let ends = (0..=seconds).map(|second| (second, interval(&arm.at(second))));
            let points = ends.map(|(second, (mean, margin))| point(second, mean + side * margin));
            Vec::from_iter(points.map(|(x, y)| format!("{x:.1},{y:.1}")))
        };
        let band = Vec::from_iter(edge(1.0).into_iter().chain(edge(-1.0).into_iter().rev())).join(" ");
        _ = writeln!(svg, r#"<polygon points="{band}" fill="{colour}" opacity="0.2"/>"#);
        _ = writeln!(
            svg,
            r#"<polyline points="{}" fill="none" stroke="{colour}" stroke-width="2"/>"#,
            edge(0.0).join(" ")
        );
        _ = writeln!(
            svg,
            r#"<text x="540" y="{}" fill="{colour}" font-weight="600">{}</text>"#,
            56 + 20 * place,
            arm.name
        );
    }
    let path = format!("{}/../docs/images/{name}.svg", env!("CARGO_MANIFEST_DIR"));
    std::fs::write(path, svg + "</svg>\n").expect("the docs can be written");
}

fn open(name: &str) -> Project {
    file::from_text(ethogram_samples::named(name).expect("it ships").text).expect("it loads")
}

fn changed(project: &Project, change: impl FnOnce(&mut Project)) -> Project {
    let mut changed = project.clone();
    change(&mut changed);
    changed
}

fn tables(project: &mut Project) -> impl Iterator<Item = &mut Table> {
    project.behaviours.iter_mut().filter_map(|behaviour| behaviour.table_mut())
}

fn joint_choices(squads: &Project) {
    let protected = changed(squads, |project| tables(project).for_each(|table| table.levels[2].protected = true));
    let plain = ["planning", "transfer", "strategies"].map(|name| (squads, name, name));
    let arms = Arm::run_all(plain.into_iter().chain([(&protected, "transfer", "protected")]));
    print_table(&arms);
    plot("transfer", "The monster’s power: mean and 95% interval over 50 seeds", 2000.0, &arms);
}

fn means(squads: &Project) {
    const LEARNING: &str = "misjudged-learning";
    let own_row = changed(squads, |project| {
        let settings = tables(project).filter_map(|table| table.team.as_mut()?.transfer.as_mut()?.means.as_mut());
        settings.for_each(|settings| settings.any_row = false);
    });
    let trained = changed(squads, |project| {
        let scenario = squads.scenario_named(LEARNING).expect("the sample has it");
        let mut training = Training::new(squads, scenario, None, true).expect("its teams learn");
        TRAINING_SEEDS.for_each(|seed| _ = training.run(seed, || true).expect("the sample has no errors"));
        training.finish().expect("they have learnt").iter().for_each(|experience| experience.save_in(project));
    });
    let arms = [
        (squads, "misjudged-planning", "planning"),
        (squads, LEARNING, "learning"),
        (&own_row, LEARNING, "own row only"),
        (&trained, LEARNING, "trained ahead"),
    ];
    let arms = Arm::run_all(arms.into_iter());
    print_table(&arms);
    plot("means", "The misjudged monster’s power: mean and 95% interval over 50 seeds", 10_000.0, &arms);

    let longer = changed(squads, |project| project.scenarios.iter_mut().for_each(|it| it.seconds = Some(240.0)));
    let arms = Arm::run_all(["planning", "learning"].map(|name| (&longer, name, name)).into_iter());
    print_table(&arms);
    print_table(&Vec::from_iter(arms.into_iter().map(|arm| arm.power_until(60))));
}

fn main() {
    let squads = open("squads");
    means(&squads);
    joint_choices(&squads);

    let mut duel = open("duel");
    let mut arms = Vec::from(["planning", "patterns"].map(|name| Arm::run(&duel, name, name)));
    plot("patterns", "The ninja’s power: mean and 95% interval over 50 seeds", 100.0, &arms);
    duel.behaviours.iter_mut().filter_map(|it| it.table_mut()?.reading.as_mut()).for_each(|it| it.anticipate = None);
    arms.push(Arm::run(&duel, "patterns", "patterns, with no early counters"));
    print_table(&arms);
}
