//! An imported chart means what its file means.

use ethogram_core::bench::{Tracer, parse_script};
use ethogram_core::file::FileError;
use ethogram_core::import::from_scxml;
use ethogram_core::project::*;
use ethogram_runtime::Agent;
use serde_json::{Value, json};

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
        r##"<state id="a"><datamodel><data id="late"/><data id="y"> 3 </data><data id="z" expr="x * 1.5"/></datamodel>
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
    assert_eq!(
        variables,
        [("x", number, "2"), ("b", yes_no, "yes"), ("late", yes_no, "no"), ("y", number, "3"), ("z", number, "3")]
    );
    let expected = [
        Step::Set { variable: "late".into(), of: Default::default(), value: "not b".into() },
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
        ("<state xmlns:q='urn:q'><onentry><q:drive/></onentry></state>", "the element <q:drive>"),
        ("<state xmlns:q='urn:q'><transition><q:drive/></transition></state>", "the element <q:drive>"),
        ("<datamodel xmlns:q='urn:q'><data id='d'><q:list/></data></datamodel>", "the element <q:list>"),
        ("<state xmlns:x='http://www.w3.org/2001/XInclude'><x:include/></state>", "the element <x:include>"),
        ("<state src='more.scxml'/>", "the attribute “src” of <state>"),
        ("<state><onexit><cancel sendidexpr='x'/></onexit></state>", "the attribute “sendidexpr”"),
        ("<datamodel><data id='d'>3-1</data></datamodel>", "it is text"),
        ("<state><onentry><assign location='x'>x + 1</assign></onentry></state>", "it is text"),
        ("<state><onentry><log expr='x.a.b'/><raise event='e'/></onentry></state>", "would fail"),
        ("<state><onentry><log expr='1 +'/><raise event='e'/></onentry></state>", "would fail"),
        ("<state><onentry><log expr='++x'/></onentry></state>", "can change data"),
        ("<state><onentry><log expr='\"n\" + (x = 1)'/></onentry></state>", "can change data"),
        ("<state><onentry><log expr='nosuch'/><raise event='e'/></onentry></state>", "declares “nosuch”"),
        ("<state><onentry><log expr='nosuch'/></onentry><transition event='error'/></state>", "declares “nosuch”"),
        ("<state><transition cond='x == 16777217'/></state>", "more digits"),
        ("<state><transition cond='x > 1e-60'/></state>", "too small"),
        ("<state><onentry><assign location='x' expr='2e7'/></onentry><transition cond='x + 1'/></state>", "16,777,216"),
        ("<state><transition cond='1 / (x - 2) > 9'/></state>", "divides by zero"),
        ("<state><transition cond='Math.pow(-x, 0.5)'/></state>", "no finite value"),
        ("<state><transition cond='0.1 + 0.2 == 0.3'/></state>", "another answer"),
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

/// Ticks of 100 ms, each with the events that are named. Gives the last of the active states after each.
fn course(inside: &str, ticks: &[&str]) -> String {
    let project = chart(inside).unwrap();
    let program = ethogram_core::compile(&project, None).unwrap();
    let line = |events: &&str| json!({"dt": 100, "events": Vec::from_iter(events.split_whitespace())}).to_string();
    let script = parse_script(&Vec::from_iter(ticks.iter().map(line)).join("\n"), &program).unwrap();
    let mut tracer = Tracer::new(&program);
    let mut agent = Agent::new(&program, 0);
    let mut tick = |input| serde_json::to_value(tracer.tick(&mut agent, input).unwrap()).unwrap();
    let last_state = |trace: Value| trace["active"].as_array().unwrap().last().unwrap().as_str().unwrap().to_owned();
    Vec::from_iter(script.iter().map(|input| last_state(tick(input)))).join(" ")
}

#[test]
fn editors_markup_and_empty_guards_change_nothing() {
    let marked = r#"<state id="a" q:id="other" v:xywh="1 2 3 4" xmlns:q="urn:q"
            xmlns:qt="http://www.qt.io/2015/02/scxml-ext" xmlns:v="http://phrogz.net/visual-scxml">
          <q:note>Words <state id="a"/><data id="x"/></q:note><v:actions><q:drive/></v:actions>
          <initial><qt:editorinfo/><transition cond="" event="" target="c"><qt:editorinfo/></transition><q:n/></initial>
          <state id="c"><transition q:cond="false" event="e" cond=" " target=""><qt:editorinfo/></transition>
            <onexit><if cond=""><raise event="e"/><else/></if></onexit></state>
        </state>"#;
    let plain = r#"<state id="a"><initial><transition target="c"/></initial>
          <state id="c"><transition event="e"/><onexit><if cond="true"><raise event="e"/><else/></if></onexit></state>
        </state>"#;
    assert_eq!(chart(marked).unwrap(), chart(plain).unwrap());
}

#[test]
fn a_timer_of_one_state_becomes_its_delay() {
    let timed = |id: &str, event: &str, cancelled: &str| {
        format!(
            "<state id='a'><onentry><send id='{id}' event='{event}' delay='300ms'/></onentry>
               <onexit><cancel sendid='{cancelled}'/></onexit>
               <transition event='{event}' target='c'/><transition event='again' target='a'/></state><state id='c'/>"
        )
    };
    let itemis = timed("", "a_t_0_timeEvent_0", "a_t_0_timeEvent_0");
    let by_id = timed("timer", "shut", "timer");
    for inside in [&itemis, &by_id, &timed("", "shut", "shut")] {
        assert_eq!(course(inside, &["", "", "again", "", "", ""]), "a a a a a c");
    }
    let project = chart(&itemis).unwrap();
    assert_eq!(state(&project, "a").transitions[0].trigger, Trigger::After("0.3".into()));
    assert_eq!(Vec::from_iter(project.game_model().events.iter().map(|event| &*event.name)), ["again"]);
    assert_eq!(course(&by_id, &["", "shut"]), "a c");
    assert_eq!(course(&timed("timer", "shut", "other"), &["", "", "again", ""]), "a a a c");
}

#[test]
fn a_cancel_stops_only_what_it_names_and_what_is_already_sent() {
    for listener in ["bell.ring", "bell", "*", "other bell.ring"] {
        let inside = format!(
            "<state id='a'>
               <transition event='one'><send id='first' event='bell.ring' delay='200ms'/></transition>
               <transition event='two'><send id='second' event='bell.ring' delay='300ms'/></transition>
               <transition event='hush'><cancel sendid='first'/></transition>
               <transition event='mute'><cancel sendid='second'/></transition>
               <transition event='{listener}' target='c'/></state><state id='c'/>"
        );
        for (ticks, expected) in [
            (["one", "", "", ""], "a a c c"),
            (["one one", "hush", "", ""], "a a a a"),
            (["one two", "hush", "", ""], "a a a c"),
            (["one two", "mute hush", "", ""], "a a a a"),
            (["one", "hush one", "", ""], "a a a c"),
            (["one", "hush", "bell.ring", ""], "a a c c"),
        ] {
            assert_eq!(course(&inside, &ticks), expected, "{listener}: {ticks:?}");
        }
    }
}

#[test]
fn a_repeating_timer_of_itemis_stops_with_its_state() {
    let send = "<send event='a_timeEvent_0' delay='200ms'/>";
    let inside = format!(
        "<state id='a'><onentry>{send}</onentry><onexit><cancel sendid='a_timeEvent_0'/></onexit>
           <transition event='a_timeEvent_0' cond=''><assign location='x' expr='x + 1'/>{send}</transition>
           <transition event='again' target='a'/><transition cond='x == 4' target='c'/></state><state id='c'/>"
    );
    assert_eq!(course(&inside, &["", "", "", "again", "", ""]), "a a a a a c");
}

#[test]
fn a_cancelled_event_with_a_longer_namesake_is_refused() {
    let inside = "<state><onentry><send id='t' event='e' delay='1s'/><cancel sendid='t'/></onentry>
                  <transition event='e.more'/></state>";
    let error = chart(inside).unwrap_err();
    assert!(error.cause.contains("“e.more”") && error.place.is_some_and(|(line, _)| line == 2), "{error}");
}

#[test]
fn a_first_value_is_calculated_as_a_running_machine_would() {
    let inside = "<datamodel><data id='p' expr='1.1'/><data id='q' expr='1.7'/><data id='r' expr='p * q'/></datamodel>
                  <state id='a'><transition cond='r == p * q &amp;&amp; r &lt; 1e30' target='c'/></state><state id='c'/>";
    assert_eq!(course(inside, &[""]), "c");
}

#[test]
fn data_with_no_value_must_be_assigned_before_it_is_used() {
    let (set, test) = ("<assign location='u' expr='1'/>", "<transition cond='u &lt; 1'/>");
    for (states, is_read) in [
        (format!("<state>{test}</state>"), false),
        ("<state><onentry><assign location='u' expr='u + 1'/></onentry></state>".to_owned(), false),
        (format!("<state><onentry><if cond='b'>{set}</if></onentry>{test}</state>"), false),
        (format!("<state><transition event='e' target='c'/></state><state id='c'>{test}</state>"), false),
        (format!("<state><onentry><if cond='b'>{set}<else/>{set}</if></onentry>{test}</state>"), true),
        (format!("<state>{test}<state><onentry>{set}</onentry></state></state>"), true),
        (format!("<parallel><state>{test}</state><state><onentry>{set}</onentry></state></parallel>"), true),
        (format!("<state><transition target='c'>{set}</transition></state><state id='c'>{test}</state>"), true),
        (format!("<state><transition cond='!u'>{set}</transition></state>"), true),
    ] {
        let refusal = chart(&format!("<datamodel><data id='u'/></datamodel>{states}")).err().map(|error| error.cause);
        assert_eq!(
            refusal.map(|cause| cause.contains("before it has a value")),
            (!is_read).then_some(true),
            "{states}"
        );
    }
}
