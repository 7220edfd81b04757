extends "../suite.gd"
## Casts, settings, signals, variables and things.


func test_an_export_is_a_resource() -> void:
	check(Array(PEN.get_behaviours()), ["Sentry", "Counter", "Squad"])
	check(Array(PEN.get_variants("Sentry")), ["Elite"])
	check(EthogramCast.new().parse("{}").is_empty(), false)


func test_a_cast_loads_on_another_thread() -> void:
	ResourceLoader.load_threaded_request("res://awkward.behaviour.json")
	check(Array(ResourceLoader.load_threaded_get("res://awkward.behaviour.json").get_behaviours()), ["Awkward"])


func test_it_ticks_by_itself_unless_paused() -> void:
	var body := sentry()
	body.agent.tick_mode = EthogramAgent.TICK_PHYSICS
	await frames(31)
	var boredom: float = body.agent.get_variable("boredom")
	check(absf(boredom - 0.5) < 0.04)
	body.process_mode = PROCESS_MODE_DISABLED
	await frames(5)
	check(body.agent.get_variable("boredom"), boredom)


func test_states_and_events_are_signals() -> void:
	var body := sentry()
	var heard := []
	body.agent.state_exited.connect(heard.append)
	body.agent.event_sent.connect(func(event: StringName, fields: Dictionary) -> void: heard.append([event, fields]))
	tick(body.agent)
	body.enemy = self
	tick(body.agent)
	check(body.states, ["Watch", "Fight"])
	check(heard, [&"Watch", [&"alarm", {"place": Vector2(1, 2)}]])


func test_a_scene_keeps_the_variant_and_only_the_parameters_that_were_set() -> void:
	var agent: EthogramAgent = added(EthogramAgent.new())
	agent.cast = PEN
	agent.variant = "Elite"
	agent.tick_mode = EthogramAgent.TICK_MANUAL
	check(agent.get("parameters/flees at"), 10.0)
	check(_stored_properties(agent).has("parameters/flees at"), false)
	agent.set("parameters/flees at", 60.0)
	check(agent.property_get_revert("parameters/flees at"), 10.0)

	var scene := PackedScene.new()
	scene.pack(agent)
	var copy: EthogramAgent = added(scene.instantiate())
	check([copy.variant, copy.get_variable("flees at")], ["Elite", 60.0])
	copy.reset_parameter("flees at")
	check(copy.get_variable("flees at"), 10.0)
	copy.variant = ""
	check(copy.get_variable("flees at"), 35.0)


func test_the_inspector_offers_the_behaviours_and_variants() -> void:
	var hints := {}
	for property in sentry().agent.get_property_list():
		hints[property.name] = property.hint_string
	check(
		[hints.behaviour, hints.variant, hints["parameters/flees at"]], ["Sentry,Counter,Squad", "Elite", "0,100,0.001"]
	)


func test_another_behaviour_stops_the_first() -> void:
	var body := sentry()
	tick(body.agent)
	body.friends = [self, body]
	body.agent.behaviour = "Counter"
	var logged := []
	body.agent.logged.connect(logged.append)
	tick(body.agent)
	check(body.done, ["rest", "stop resting"])
	check([body.agent.get_variable("company"), body.agent.get_variable("pace"), logged], [2, &"Run", ["Counted"]])


func test_variables_are_checked() -> void:
	var agent := sentry().agent
	check(agent.set_variable("last_seen", Vector3(3, 4, 5)))
	check(agent.get_variable("last_seen"), Vector2(3, 4))
	check(agent.set_variable_for("trust", self, 2))
	check(agent.get_variable_for("trust", self), 2.0)
	check(agent.set_variable("boredom", "much"), false)
	expect_error("The variable “boredom” has to be a float, and is the String “much”.")
	check(agent.get_variable("nonesuch"), null)
	expect_error("“Sentry” has no variable “nonesuch”.")


func test_a_place_is_a_thing() -> void:
	var agent := sentry().agent
	for place: Variant in [Vector2(-1500.25, 90000.5), Vector3(-12.5, 3.25, 800.0)]:
		agent.set_variable("target", place)
		check(agent.get_variable("target"), place)


func test_a_freed_node_is_nothing() -> void:
	var body := sentry()
	body.enemy = added(Node.new())
	tick(body.agent, 2)
	check([body.states[-1], body.agent.get_variable("target")], ["Fight", body.enemy])
	body.enemy.free()
	tick(body.agent, 2)
	check([body.states[-1], body.agent.get_variable("target")], ["Watch", null])


func test_an_event_reaches_those_within_its_distance() -> void:
	var bodies := [sentry(), sentry(), sentry()]
	bodies[0].agent.tile_size = 32.0
	bodies[1].position.x = 300.0
	bodies[2].position.x = 340.0
	bodies[0].enemy = self
	for body: Sentry in bodies:
		tick(body.agent, 2)
	check(bodies.map(func(body: Sentry) -> String: return body.states[-1]), ["Fight", "Search", "Watch"])


func test_an_event_reaches_a_team() -> void:
	var bodies := [sentry("Counter"), sentry(), sentry()]
	var team: EthogramTeam = added(EthogramTeam.new())
	bodies[0].agent.team = team
	bodies[1].agent.team = team
	for body: Sentry in bodies:
		tick(body.agent, 2)
	check([bodies[1].states[-1], bodies[2].states[-1]], ["Search", "Watch"])


func test_the_game_sends_an_event_by_name_or_by_a_signal() -> void:
	var by_name := sentry()
	var by_signal := sentry()
	check(by_name.agent.send_event("Alarm", {"place": Vector2(7, 8)}))
	by_signal.alarm.emit(Vector2(7, 8))
	for body: Sentry in [by_name, by_signal]:
		tick(body.agent)
		check(body.done[-1], "go to (7.0, 8.0) at RUN")
	check(by_name.agent.send_event("alarm", {"where": Vector2.ZERO}), false)
	expect_error("has no field “where”")


func _stored_properties(node: Node) -> Array:
	var is_stored := func(property: Dictionary) -> bool: return property.usage & PROPERTY_USAGE_STORAGE != 0
	return node.get_property_list().filter(is_stored).map(func(property: Dictionary) -> String: return property.name)
