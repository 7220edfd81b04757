//! `search`, `similar` and `FILE#NAME`.

use serde_json::json;

use crate::cli::Shell;

fn chart(states: &[(&str, &str)]) -> String {
    let state = |(name, targets): &(&str, &str)| {
        let transitions = targets.split_whitespace().map(|to| format!(r#"<transition event="go" target="{to}"/>"#));
        format!(r#"<state id="{name}">{}</state>"#, transitions.collect::<String>())
    };
    format!(
        r#"<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">{}</scxml>"#,
        String::from_iter(states.iter().map(state))
    )
}

#[test]
fn similar_compares_the_papers_figure_by_each_measure() {
    let shell = Shell::new();
    shell.write(
        "query.scxml",
        &chart(&[("Home", "Defend"), ("Defend", "Dribble Shot"), ("Dribble", "Defend Shot"), ("Shot", "Defend")]),
    );
    shell.write("case.scxml", &chart(&[("Defend", "Shot"), ("Shot", "Defend")]));
    let similar = |options: &str| shell.json(&format!("similar query.scxml case.scxml --json {options}"), 0).remove(0);
    assert_eq!(similar("--measure edit"), json!({"similarity": 0.333333333333, "exact": true, "distance": 2}));
    assert_eq!(similar("--measure edit --shape-only --node-cost 2")["distance"], 4);
    assert_eq!(similar("--measure overlap"), json!({"similarity": 0.6, "exact": true}));
    assert_eq!(similar("--measure overlap --shape-only")["similarity"], 0.8);
    assert_eq!(similar("--measure weighted --shape-only")["similarity"], 0.9);
    assert!(shell.run("similar query.scxml case.scxml --measure edit", 0).0.contains("Dribble → nothing"));
    assert!(shell.run("similar query.scxml case.scxml --node-cost NaN", 2).1.contains("from 0 to 100"));
}

#[test]
fn a_file_argument_names_a_behaviour_even_if_its_own_name_has_the_mark() {
    let (shell, soccer) = (Shell::new(), ethogram_samples::named("soccer").unwrap().text);
    shell.write("take#2.json", &soccer.replace("Run to", "Run#1"));
    shell.write("take", "not a project");
    shell.run("check take#2.json", 0);
    assert_eq!(shell.json("orders take#2.json#Run#1 --json", 0)[0]["count"], 1);
    shell.run("export take#2.json#Winger --format json -o winger.json", 0);
    assert!(shell.read("winger.json").contains("Keep wide") && !shell.read("winger.json").contains("Wait up front"));
    assert_eq!(shell.json("similar take#2.json#Striker take#2.json --measure edit --json", 0)[0]["distance"], 0);
    assert!(shell.run("similar take#2.json#Coach eat.gobt", 2).1.contains("no behaviour called “Coach”"));
    assert!(shell.run("check take#2.json#Winger --behaviour Striker", 2).1.contains("Name one behaviour"));
}

#[test]
fn search_looks_in_the_built_in_and_personal_libraries_or_in_those_given() {
    let shell = Shell::new();
    let first = |line: &str| shell.json(&format!("search --json {line}"), 0)[0]["results"][0]["name"].clone();
    assert_eq!(first("--text run away"), "Flee");
    assert_eq!(first("--descriptor goalkeeper=1"), "Goalkeeper");
    assert_eq!(first("--descriptor role=companion --descriptor mobility=1 --weight mobility=0.1"), "Escort");
    assert_eq!(first("--encloses pick_up"), "Fetch and carry");
    shell.write("soccer.json", ethogram_samples::named("soccer").unwrap().text);
    assert_eq!(first("--like soccer.json#Winger"), "Winger");
    assert!(shell.run("search --descriptor speed=1", 2).1.contains("Choose from aggression"));
    assert!(shell.run("search --descriptor attack=high", 2).1.contains("a number from 0 to 1"));
    assert!(shell.run("search --library nowhere", 2).1.contains("no such folder"));

    shell.write("home/library/nap.gobt", "(tired, Siesta, doze)");
    shell.write("home/library/bad.ethogram.json", "{");
    assert_eq!(first("--text siesta"), "Siesta");
    let (out, err) = shell.run("search --library home/library", 0);
    assert!(
        out.starts_with("Siesta") && !out.contains("Flee") && err.contains("bad.ethogram.json, line 1"),
        "{out}{err}"
    );
}
