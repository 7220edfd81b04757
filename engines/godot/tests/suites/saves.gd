extends "../suite.gd"
## Saving, reloading and recording.


func test_a_running_action_is_resumed_with_its_arguments() -> void:
	var body := sentry()
	body.agent.variant = "Elite"
	body.alarm.emit(Vector2(2, 0))
	tick(body.agent)
	var loaded := sentry("Counter")
	check(loaded.agent.restore(body.agent.save()), OK)
	check(
		[loaded.agent.behaviour, loaded.agent.variant, loaded.done],
		["Sentry", "Elite", ["resume to (2.0, 0.0) at RUN"]]
	)
	tick(loaded.agent, 4)
	check(loaded.states, ["Watch"])


func test_the_node_shows_the_parameters_that_were_saved() -> void:
	var tuned := sentry()
	var plain := sentry()
	tuned.agent.set("parameters/flees at", 80.0)
	var saves := [tuned.agent.save(), plain.agent.save()]
	plain.agent.restore(saves[0])
	tuned.agent.restore(saves[1])
	check([plain.agent.get("parameters/flees at"), tuned.agent.get("parameters/flees at")], [80.0, 35.0])


func test_things_are_found_again_by_path_or_by_number() -> void:
	var body := sentry()
	var by_path := added(Timer.new())
	var by_number := added(Node.new())
	EthogramThings.give_number(by_number, 77)
	body.agent.set_variable("target", by_path)
	body.agent.set_variable_for("trust", by_number, 3)
	var saved := body.agent.save()
	by_path.free()
	by_number.free()

	by_path = added(Timer.new())
	by_number = added(Node2D.new())
	EthogramThings.give_number(by_number, 77)
	body.agent.restore(saved)
	check([body.agent.get_variable("target"), body.agent.get_variable_for("trust", by_number)], [by_path, 3.0])
	by_path.free()
	body.agent.restore(saved)
	check(body.agent.get_variable("target"), null)


func test_events_and_ends_that_are_on_their_way_are_saved() -> void:
	for is_in_crowd: bool in [false, true]:
		var bodies := [sentry(), sentry()]
		var loaded := [sentry(), sentry()]
		var crowd: EthogramCrowd = added(EthogramCrowd.new()) if is_in_crowd else null
		for body: Sentry in bodies + loaded:
			body.agent.tick_mode = EthogramAgent.TICK_PHYSICS
			body.agent.crowd = crowd
		bodies[1].health = 1.0
		await frames(5)
		bodies[0].alarm.emit(Vector2(900, 0))
		bodies[1].cover_found.emit(self)
		for index in 2:
			loaded[index].agent.restore(bodies[index].agent.save())
		await frames(3)
		check(
			[loaded[0].states[-1], loaded[1].states[-1], loaded[1].agent.get_variable("target")],
			["Search", "Hide", self]
		)


func test_damaged_bytes_change_nothing() -> void:
	var body := sentry()
	tick(body.agent)
	var saved := body.agent.save()
	for damaged: PackedByteArray in [PackedByteArray(), saved.slice(0, 40), saved.slice(0, -1)]:
		check(body.agent.restore(damaged), ERR_FILE_CORRUPT)
		expect_error("Nothing was restored.")
	check(body.done, ["rest"])


func test_a_running_game_follows_its_export() -> void:
	var cast: EthogramCast = PEN.duplicate()
	cast.source_path = "res://patched.json"
	var body := sentry("Sentry", cast)
	var reloads := []
	body.agent.reloaded.connect(reloads.append.bind(true))
	tick(body.agent)

	await _write_and_wait(cast.source_path, PEN.json.left(100))
	expect_error("The export res://patched.json was not loaded.")
	await _write_and_wait(cast.source_path, PEN.json.replace('"Sentry"', '"Picket"').replace("Halt!", "Stand!"))
	DirAccess.remove_absolute(cast.source_path)
	check([reloads, body.done], [[true], ["rest"]])
	body.enemy = self
	tick(body.agent)
	check(body.done, ["rest", "stop resting", "Stand!"])


func test_an_export_that_needs_more_than_the_game_has_is_not_taken_up() -> void:
	var cast: EthogramCast = PEN.duplicate()
	var body := sentry("", cast)
	tick(body.agent)
	cast.json = PEN.json.replace('"shout"', '"sing"')
	body.enemy = self
	tick(body.agent)
	expect_error("No script has the action “sing”.")
	check(body.done[-1], "Halt!")


## The script that runs these tests then has Ethogram open the file.
func test_it_records() -> void:
	var body := sentry()
	check(body.agent.start_recording("res://sentry.recording"), OK)
	tick(body.agent, 5)
	body.alarm.emit(Vector2(2, 0))
	tick(body.agent, 5)
	body.agent.stop_recording()
	check(body.agent.start_recording("res://no/such/folder"), ERR_FILE_NOT_FOUND)


func _write_and_wait(path: String, text: String) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	OS.delay_msec(320)
	await frames(3)
