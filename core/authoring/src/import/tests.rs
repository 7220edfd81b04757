use ethogram_model::project::*;

use super::*;

/// A tree on one line: kinds, names, settings and children.
fn outline(tree: &Tree, id: Id) -> String {
    let node = &tree.nodes[&id];
    let kind = match &node.kind {
        NodeKind::Condition(test) => format!("if:{}", test.0),
        NodeKind::Action(action) => format!("do:{}", action.name),
        NodeKind::Group { op, pace: Some(Pace::InOrder), stop_early: true, .. } => format!("{op:?}!"),
        NodeKind::Group { op, pace: None, stop_early: false, .. } => format!("{op:?}"),
        _ => node.name.clone(),
    };
    let children: Vec<String> = node.kind.children().into_iter().map(|(_, child)| outline(tree, child)).collect();
    let until = node.continuous.iter().map(|continuous| format!("*{}", continuous.until.0));
    let children = (!children.is_empty()).then(|| format!("({})", children.join(" ")));
    [kind].into_iter().chain(until).chain(children).collect()
}

#[test]
fn gobt_follows_its_grammar() {
    for (text, expected) in [
        ("(a, G, b) # a comment", "G(if:a do:b)"),
        ("(_, G, _)⋆", "G*G_done"),
        ("(a | b ∧ c ∨ d, G, e && f || g)", "G(Or(if:a And(if:b if:c) if:d) Or!(And!(do:e do:f) do:g))"),
        ("(a* & (b, H, c), G, (d, I, _))", "G(And(do:a*a_done H(if:b do:c)) I(if:d))"),
        ("(_, G, (x)*[u] & (y) & (z & w)*[u])", "G(And(And*u(do:x) do:y And*u(do:z do:w)))"),
        ("(_, G, ((x | y))*[u] & (z*)*[u])", "G(And(And*u(Or(do:x do:y)) And*u(do:z*z_done)))"),
        (
            r#"("not" & 1st & नमस्ते, "a # \"b\"", "go on"*)"#,
            "a # \"b\"(And(if:`not` if:`1st` if:`नमस्ते`) do:go on*`go on_done`)",
        ),
    ] {
        let project = from_gobt(text).unwrap();
        let tree = project.behaviours[0].tree().unwrap();
        assert_eq!(outline(tree, tree.root.unwrap()), expected);
        assert_eq!(project.behaviours[0].layout.len(), tree.nodes.len());
        assert_eq!(from_gobt(text), Ok(project));
    }
}

#[test]
fn gobt_declares_each_sensor_and_action_once() {
    let project = from_gobt("(a & a, G, b & c*[a] & b)").unwrap();
    let model = project.game_model();
    assert_eq!(Vec::from_iter(model.sensors.iter().map(|sensor| &*sensor.name)), ["a"]);
    let actions = Vec::from_iter(model.actions.iter().map(|action| (&*action.name, action.lasting, action.can_fail)));
    assert_eq!(actions, [("b", false, true), ("c", true, true)]);
}

#[test]
fn bad_gobt_is_refused_with_its_place() {
    let deep = "(".repeat(100_000);
    for (text, expected) in [
        ("", "The file is empty"),
        ("a & b", "Line 1, column 1: A .gobt file holds one goal"),
        ("(a & b)", "Line 1, column 1: A .gobt file holds one goal"),
        ("(a, G,\n b", "Line 2, column 3: The file is cut off"),
        ("(é b, G, c)", "Line 1, column 4: Here an operator, “,” or “)” belongs, not “b”."),
        ("(a, G, b) (c, H, d)", "Line 1, column 11: More follows"),
        ("(a & b && c, G, _)", "Line 1, column 8: Mixing “&” with “&&” needs parentheses"),
        ("(a || b ∨ c, G, _)", "Line 1, column 9: Mixing “|” with “||” needs parentheses"),
        ("(_, G, (a & b)*)", "Line 1, column 15: A starred group must say what ends it"),
        ("(a, G, a)", "Line 1, column 8: “a” is an instant action here, but a sensor at line 1, column 2."),
        ("(_, G, a & a*)", "Line 1, column 12: “a” is a lasting action here, but an instant action"),
        ("(_, G, a* & a_done)", "Line 1, column 13: “a_done” is an instant action here, but a sensor"),
        ("(\"a, G, b)", "Line 1, column 2: This quoted name is not a JSON string"),
        (&deep, "Line 1, column 201: This nests deeper than the limit of 200 levels"),
    ] {
        let message = from_gobt(text).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}

fn opened(name: &str, bytes: impl AsRef<[u8]>) -> Result<Project, FileError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    open(&path)
}

#[test]
fn another_tools_file_is_named_with_what_can_be_imported() {
    for (name, text, what) in [
        ("a.xml", "<!-- mine -->\n<root><BehaviorTree ID='A'/></root>", "BehaviorTree.CPP"),
        ("a.scxml", "<root BTCPP_format='4'/>", "BehaviorTree.CPP"),
        ("a.tres", "[gd_resource type=\"BehaviorTree\" format=3]", "LimboAI"),
        ("a.tres", "[gd_resource type=\"Theme\" format=3]", "a Godot resource"),
        ("a.json", r#"{"title": "A", "root": "1", "nodes": {}}"#, "Behavior3"),
        ("a.json", r#"{"initial": "a", "states": {}}"#, "XState"),
        ("a.json", r#"{"type": "tileset"}"#, "a Tiled tileset"),
        ("a.tmx", "<tileset/>", "a Tiled tileset"),
        ("a.ldtk", "{}", "an LDtk project"),
        ("a.map", "{\n\"classname\" \"worldspawn\"\n}", "a Quake map"),
        ("a.png", "\0PNG", "an image"),
        ("a.json", "[1]", "JSON of another kind"),
        ("a.xml", "<html/>", "XML of another kind"),
        ("a.md", "# Notes\nBuy milk", "a “.md” file"),
        ("a.bin", "\0", "not text"),
    ] {
        let message = opened(name, text).unwrap_err().to_string();
        let lists_formats = [".gobt", ".scxml", ".tmx", ".map"].iter().all(|ending| message.contains(ending));
        assert!(message.contains(name) && message.contains(what) && lists_formats, "{message}");
    }
}

#[test]
fn a_file_is_known_by_what_it_holds() {
    assert_eq!(opened("a.txt", "# mine\n(a, G, b)").unwrap().behaviours[0].name, "G");
    assert_eq!(opened("a.xml", "<scxml name='M'><state/></scxml>").unwrap().behaviours[0].name, "M");
    let json = r#"{"orientation": "orthogonal", "width": 1, "height": 1,
        "layers": [{"type": "tilelayer", "name": "Rock", "width": 1, "height": 1, "data": [1]}]}"#;
    let xml = "<map width='1' height='1'><layer name='Rock' width='1' height='1'><data><tile/></data></layer></map>";
    for (name, text, cause) in [
        ("a.json", json, "Its tile layers are “Rock”"),
        ("a.xml", xml, "Its tile layers are “Rock”"),
        ("a.json", &json[..40], "cut off"),
        ("a.json", r#"{"fromat": "ethogram-project"}"#, "Did you mean “format”?"),
    ] {
        let message = opened(name, text).unwrap_err().cause;
        assert!(message.contains(cause), "{message}");
    }
}
