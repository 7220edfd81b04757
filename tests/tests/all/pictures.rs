//! Diagrams exported as SVG.

use ethogram_codegen::to_svg;
use ethogram_core::project::{GameModel, Project, Trigger};
use ethogram_tests::draw::*;
use ethogram_tests::random;

/// The contents of each element with this tag, as an XML parser reads them.
fn contents(project: &Project, level: Option<&str>, tag: &str) -> Vec<String> {
    let svg = to_svg(project, &project.behaviours[0], level.map(id));
    assert!(!svg.contains("NaN") && !svg.contains("inf\""), "{svg}");
    let picture = roxmltree::Document::parse(&svg).unwrap();
    let drawn = ["svg", "title", "g", "rect", "path", "polygon", "text"];
    assert!(picture.descendants().filter(|node| node.is_element()).all(|node| drawn.contains(&node.tag_name().name())));
    picture
        .descendants()
        .filter(|node| node.has_tag_name(tag))
        .map(|node| node.text().unwrap_or("").to_owned())
        .collect()
}

#[test]
fn names_stay_text_whatever_they_hold() {
    for name in ["<b>a</b> & \"b\"", "]]><!-- &amp;", "見回り 🐺", "بحث", "bell\u{7}\u{ffff}"] {
        let root = condition("hungry").with(|node| node.name = name.into());
        let project = project(GameModel::default(), vec![tree(name, root)]);
        let kept = name.replace(['\u{7}', '\u{ffff}'], "\u{fffd}");
        assert_eq!(contents(&project, None, "title"), [kept.as_str(); 2]);
        assert!(contents(&project, None, "text").contains(&kept));
    }
}

#[test]
fn a_machine_is_drawn_with_every_level_below_the_one_asked_for() {
    let inner = state("Alert", vec![state("Chase", vec![state("Run", vec![])])]);
    let top = vec![state("Calm", vec![]).to("Alert", Trigger::After("2".into()), ""), inner];
    let project = project(GameModel::default(), vec![machine("Guard", top)]);
    let headings = |level| contents(&project, level, "text").into_iter().filter(|text| text.starts_with("Guard"));
    assert!(headings(None).eq(["Guard", "Guard › Alert", "Guard › Alert › Chase"]));
    assert!(headings(Some("Chase")).eq(["Guard › Alert › Chase"]));
    assert!(contents(&project, None, "text").contains(&"after 2 s".to_owned()));
}

#[test]
fn every_part_of_a_random_behaviour_is_in_its_picture() {
    for project in (0..60).map(random::mixed) {
        let behaviour = &project.behaviours[0];
        let (nodes, cards) =
            (behaviour.tree().map(|it| it.nodes.len()), behaviour.drives().map(|it| it.cards().count()));
        if let Some(table) = behaviour.table() {
            assert!(contents(&project, None, "text").len() > table.intentions.len() + table.levels.len());
            continue;
        }
        let parts = nodes.or(cards).unwrap_or_else(|| behaviour.machine().unwrap().states.len());
        assert!(contents(&project, None, "title").len() > parts);
    }
}
