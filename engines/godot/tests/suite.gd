extends Node
## What every suite has. A fresh one is made for each test, and freed with all that the test added.

const Sentry := preload("scripts/sentry.gd")
const PEN: EthogramCast = preload("pen.behaviour.json")
const FRAME := 0.02

## Those that Godot has logged, and that the test has yet to expect.
var errors: Array[String]
var failures: Array[String] = []
var checks := 0


func check(actual: Variant, expected: Variant = true) -> void:
	checks += 1
	if not (actual == expected if typeof(actual) == typeof(expected) else str(actual) == str(expected)):
		var line: int = get_stack()[1].line if get_stack().size() > 1 else 0
		failures.append("Line %d: %s, and not %s." % [line, var_to_str(actual), var_to_str(expected)])


## Takes the oldest error, which must hold this text.
func expect_error(text: String) -> void:
	var error: String = errors.pop_front() if not errors.is_empty() else "no error"
	check(text if text in error else error, text)


## A body with an agent named Agent, which is ticked by hand.
func sentry(behaviour := "", cast := PEN) -> Sentry:
	var body := Sentry.new()
	body.agent.name = "Agent"
	body.agent.cast = cast
	body.agent.behaviour = behaviour
	body.agent.tick_mode = EthogramAgent.TICK_MANUAL
	body.add_child(body.agent)
	add_child(body, true)
	return body


func tick(ticked: Node, count := 1) -> void:
	for _tick in count:
		ticked.tick(FRAME)


func frames(count: int) -> void:
	for _frame in count:
		await get_tree().physics_frame


func added(node: Node, parent: Node = self) -> Node:
	parent.add_child(node, true)
	return node


func script_of(source: String) -> GDScript:
	var script := GDScript.new()
	script.source_code = source
	script.reload()
	return script
