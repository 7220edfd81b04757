use super::*;
use crate::project::*;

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

fn chart(inside: &str) -> Result<Project, FileError> {
    let data = r#"<datamodel><data id="x" expr="2"/><data id="b" expr="x &gt; 1"/></datamodel>"#;
    from_scxml(&format!("<scxml xmlns=\"http://www.w3.org/2005/07/scxml\" version=\"1.0\">{data}\n{inside}</scxml>"))
}

fn state<'a>(project: &'a Project, name: &str) -> &'a State {
    project.behaviours[0].machine().unwrap().states.values().find(|state| state.name == name).unwrap()
}

#[test]
fn ecmascript_keeps_its_meaning() {
    for (script, expected) in [
        ("x === 1 || !In('a.1') && b", "x = 1 or not in_state(`a.1`) and b"),
        ("!b == false", "(not b) = no"),
        ("x", "x != 0"),
        ("x && b && true", "x != 0 and b and yes"),
        ("x === b", "no"),
        ("x == b", "x = (if b then 1.0 else 0.0)"),
        ("1 < 2 === b", "(1 < 2) = b"),
        ("Math.pow(x, -.5e+1) - (2 - 1) * -x >= 0", "pow(x, -5) - (2.0 - 1) * -x >= 0"),
    ] {
        let script = script.replace('&', "&amp;").replace('<', "&lt;");
        let project = chart(&format!(r#"<state id="a.1"><transition cond="{script}"/></state>"#)).unwrap();
        assert_eq!(state(&project, "a.1").transitions[0].when.0, expected);
    }
}

#[test]
fn scxml_data_steps_and_triggers_are_read() {
    let project = chart(
        r##"<state id="a"><datamodel><data id="late"/><data id="y">x * 1.5</data></datamodel>
             <onentry><assign location="late" expr="!b"/><log label="L" expr="'x=' + x"/></onentry>
             <onentry><send event="t" delay="30ms"/><send event="r" target="#_internal"/><log expr="x"/></onentry>
             <transition event="done.state.a"/><transition event="foo.* bar. * done.state.a done"/>
             <final/>
           </state>
           <state id="c"><transition event="done.state.c"/><state id="c.1"/></state>"##,
    )
    .unwrap();
    let variables = Vec::from_iter(project.behaviours[0].variables.iter().map(|v| (&*v.name, &v.ty, &*v.initial.0)));
    let (number, yes_no) = (&Type::Number, &Type::YesNo);
    assert_eq!(variables, [("x", number, "2"), ("b", yes_no, "yes"), ("late", yes_no, "no"), ("y", number, "3")]);
    let expected = [
        Step::Set { variable: "late".into(), value: "not b".into() },
        Step::Log { text: "L: 'x=' + x".into(), value: Formula::default() },
        Step::Send(Sending { event: Invocation::new("t", &[]), to: Audience::Myself, after: "0.03".into() }),
        Step::Raise(Invocation::new("r", &[])),
        Step::Log { text: String::new(), value: "x".into() },
    ];
    assert_eq!(state(&project, "a").entry, expected);
    let events = |names: &[&str]| Trigger::Events(names.iter().map(|&name| name.into()).collect());
    let triggers = Vec::from_iter(state(&project, "a").transitions.iter().map(|t| t.trigger.clone()));
    assert_eq!(triggers, [Trigger::Finished, events(&["foo", "bar", "*", "done.state.a", "done"])]);
    assert_eq!(state(&project, "c").transitions[0].trigger, events(&["done.state.c"]));
    assert_eq!(Vec::from_iter(project.game_model().events.iter().map(|e| &*e.name)), ["t", "r", "foo", "bar", "done"]);
}

#[test]
fn a_transition_of_the_whole_chart_comes_last_in_each_outermost_state() {
    let project =
        chart("<transition event='e' target='c'/><state id='a'><transition/></state><state id='c'/>").unwrap();
    let (a, c) = (state(&project, "a"), state(&project, "c"));
    assert_eq!(
        (a.transitions.len(), &a.transitions[1].targets, &c.transitions[0].targets),
        (2, &vec![c.id], &vec![c.id])
    );
}

#[test]
fn what_scxml_import_does_not_read_is_refused_by_name_and_line() {
    let deep_states = "<state>".repeat(50_000) + &"</state>".repeat(50_000);
    let deep_ifs = format!("<state><onexit>{}{}</onexit></state>", "<if cond='b'>".repeat(17), "</if>".repeat(17));
    let long_sum = format!("<state><transition cond='1{}'/></state>", "+1".repeat(50_000));
    let brackets = format!("<state><transition cond='{}'/></state>", "(".repeat(50_000));
    for (inside, expected) in [
        ("<state><invoke/></state>", "the element <invoke>"),
        ("<state xmlns:q='urn:q'><q:state/></state>", "the element <q:state>"),
        ("<state xmlns:q='urn:q' q:id='a'/>", "the attribute “q:id” of <state>"),
        ("<final><donedata/></final>", "the element <donedata>"),
        ("<onentry/>", "<onentry> inside <scxml>"),
        ("<state>words</state>", "the text “words”"),
        ("<state><onentry><send eventexpr='x'/></onentry></state>", "the attribute “eventexpr”"),
        ("<state><onentry><send event='e' target='#_parent'/></onentry></state>", "target=“#_parent”"),
        ("<state><onentry><send event='e' delay='soon'/></onentry></state>", "the delay “soon”"),
        ("<state><onentry><assign location='z' expr='1'/></onentry></state>", "no <data> declares it"),
        ("<state><onentry><assign location='x' expr='b'/></onentry></state>", "both numbers and booleans"),
        ("<state><onentry><assign location='x' expr='x || 1'/></onentry></state>", "on numbers to give a value"),
        ("<state><transition cond='Math.random() > 1'/></state>", "“Math.random” is not In or Math.pow"),
        ("<state><transition cond='_event.data'/></state>", "“_event.data”"),
        ("<state><transition cond='x++ > 1'/></state>", "“++”"),
        ("<state><transition cond='In(\"z\")'/></state>", "no state “z”"),
        ("<state><transition target='z'/></state>", "no state “z”"),
        ("<state id='a'/><state id='a'/>", "used for two states"),
        ("<state><history type='wide'/></state>", "type=“wide”"),
        ("<state></stat>", "not valid XML"),
        (&deep_states, "limit of 200 levels"),
        (&deep_ifs, "limit of 16 levels"),
        (&long_sum, "limit of 64 levels"),
        (&brackets, "limit of 64 levels"),
    ] {
        let message = chart(inside).unwrap_err().to_string();
        assert!(message.starts_with("Line 2, ") && message.contains(expected), "{message}");
    }
}
