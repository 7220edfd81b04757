extends "../suite.gd"
## Matching scripts with a behaviour, and writing each from the other.


func test_all_that_is_wrong_is_reported_together() -> void:
	var agent := _agent_with(
		(
			"enum Gait {CREEP}\nvar health: String\nfunc shout(): pass\n"
			+ "func go_to(_action: EthogramAction, _place: Vector2, _gait: Gait): pass"
		)
	)
	var expected := [
		"The sensor “health” has to give a float, and the script has the type String.",
		"No script has the sensor “enemy”. Add a property or a method that gives a Node.",
		"In the action “Go to”, “gait” has to be one of the options “Creep”, “Run”, and the enum Gait lacks “Run”.",
		"No script has the action “rest”. Add a method that takes an EthogramAction.",
		"The action “shout” takes “words” as a String, and a script has shout().",
		"No script has the action “find_cover”. Add a method that takes an EthogramAction.",
	]
	check(Array(agent.get_problems()), expected)
	check(agent.tick(FRAME), EthogramAgent.FAILURE)
	expect_error("\n".join(expected))


func test_a_wrong_answer_is_reported_once() -> void:
	var agent := _agent_with("var friends = [3]\nvar usual_gait = 'Trot'")
	agent.behaviour = "Counter"
	for _round in 2:
		tick(agent)
		agent.stop()
	expect_error("Each item of the sensor “friends” has to be a Node, and is the int “3”.")
	expect_error("The sensor “Usual gait” has to be one of the options “Creep”, “Run”, and is the String “Trot”.")


func test_a_node_of_the_wrong_class_fails_the_action() -> void:
	var agent := _agent_with("func move_to(_target: Timer, _speed): pass")
	agent.cast = load("res://verbs.behaviour.json")
	agent.set_variable("target", self)
	check(agent.tick(FRAME), EthogramAgent.FAILURE)
	expect_error("move_to was not called, since it cannot take")


func test_a_child_can_supply_what_is_missing() -> void:
	var agent := _agent_with("var friends = []")
	agent.behaviour = "Counter"
	check(agent.get_problems().size(), 1)
	added(script_of("extends Node\nvar usual_gait := 'Run'").new(), agent)
	tick(agent)
	check(agent.get_variable("pace"), &"Run")


func test_the_exported_script_runs_as_it_is() -> void:
	for project: String in ["awkward", "pen", "verbs"]:
		var agent: EthogramAgent = load("res://%s.gd" % project).new()
		agent.cast = load("res://%s.behaviour.json" % project)
		agent.tick_mode = EthogramAgent.TICK_MANUAL
		added(agent)
		for behaviour in agent.cast.get_behaviours():
			agent.behaviour = behaviour
			check(Array(agent.get_problems()), [])
		agent.behaviour = ""
		check(agent.tick(FRAME) != EthogramAgent.FAILURE)


func test_the_exporter_knows_every_name_that_an_agent_has() -> void:
	var reserved := FileAccess.get_file_as_string("res://reserved.txt").replace("\n", " ").split(" ")
	var members := ClassDB.class_get_method_list(&"EthogramAgent", true)
	members += ClassDB.class_get_property_list(&"EthogramAgent", true)
	members += ClassDB.class_get_signal_list(&"EthogramAgent", true)
	var names := members.map(func(member: Dictionary) -> String: return member.name)
	check(names.filter(func(member: String) -> bool: return not reserved.has(member) and member[0] != "_"), [])


func test_the_exported_script_gives_back_its_game_model() -> void:
	var original: Dictionary = _read("res://awkward.ethogram.json").model.own
	check(Array(EthogramGameModel.write([load("res://awkward.gd")], "res://awkward.model.json")), [])
	var written := _read("res://awkward.model.json")
	original.sensors[0].help = "First free()"
	original.actions[-1].lasting = false
	for list: String in ["choices", "sensors", "actions", "events"]:
		check(written[list], original[list])


func test_a_script_gives_a_game_model() -> void:
	check(Array(EthogramGameModel.write([Sentry], "res://sentry.model.json")), [])
	var model := _read("res://sentry.model.json")
	var help := "How much fight is left in it."
	check(model.sensors[0], {"name": "health", "type": "number", "help": help, "reported": true, "range": [0.0, 100.0]})
	check(model.choices, [{"name": "Gait", "options": ["Run", "Creep"]}])
	check([model.sensors.size(), model.actions.size(), model.events.size()], [4, 4, 1])


func test_a_game_model_replaces_no_other_file_and_guesses_no_type() -> void:
	var problems := EthogramGameModel.write([script_of("var mood")], "res://pen.ethogram.json")
	check(problems.size(), 2)
	check(_read("res://pen.ethogram.json").format, "ethogram-project")


func _agent_with(members: String) -> EthogramAgent:
	var agent: EthogramAgent = script_of("extends EthogramAgent\n" + members).new()
	agent.cast = PEN
	agent.tick_mode = EthogramAgent.TICK_MANUAL
	return added(agent, added(Node.new()))


func _read(path: String) -> Dictionary:
	return JSON.parse_string(FileAccess.get_file_as_string(path))
