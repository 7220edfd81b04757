extends "../suite.gd"
## Lasting actions, and scripts that do their worst in mid-tick.


func test_an_action_that_awaits_ends_as_it_returns() -> void:
	var body := sentry()
	body.alarm.emit(Vector2(2.5, 0))
	tick(body.agent, 3)
	check([body.states[-1], body.position], ["Search", Vector2(2, 0)])
	tick(body.agent, 2)
	check([body.states[-1], body.position], ["Watch", Vector2(2.5, 0)])


func test_an_action_gives_its_output() -> void:
	var body := sentry()
	body.health = 1.0
	tick(body.agent, 3)
	check(body.states[-1], "Flee")
	body.cover_found.emit(self)
	tick(body.agent, 2)
	check([body.states[-1], body.agent.get_variable("target")], ["Hide", self])


func test_a_stopped_action_is_resumed_once_to_return() -> void:
	var body := sentry()
	body.health = 1.0
	tick(body.agent, 3)
	body.agent.stop()
	body.cover_found.emit(self)
	check(body.done, ["gave up"])


func test_stopped_actions_leave_no_objects_behind() -> void:
	var body := sentry()
	var counts := []
	for _round in 3:
		body.alarm.emit(Vector2(900, 0))
		tick(body.agent, 2)
		body.agent.stop()
		counts.append(Performance.get_monitor(Performance.OBJECT_COUNT))
	check(body.done.count("stop going"), 3)
	check(counts[2], counts[1])


func test_leaving_the_tree_stops_its_actions_and_coming_back_begins_afresh() -> void:
	var body := sentry()
	tick(body.agent)
	remove_child(body)
	check([body.done, body.resting.is_running], [["rest", "stop resting"], false])
	add_child(body)
	tick(body.agent)
	check(body.states, ["Watch", "Watch"])


func test_being_freed_runs_its_exit_steps() -> void:
	var body := sentry()
	var done := body.done
	body.enemy = self
	tick(body.agent, 2)
	body.free()
	check(done[-1], "Done")


func test_an_action_can_free_its_agent() -> void:
	for driver: Node in [null, added(EthogramCrowd.new())]:
		var body := sentry()
		body.agent.tick_mode = EthogramAgent.TICK_PHYSICS
		body.agent.crowd = driver
		body.enemy = self
		body.on_shout = func() -> void:
			body.on_shout = Callable()
			body.agent.free()
		await frames(4)
		check([is_instance_valid(body.agent), body.done.slice(-2)], [false, ["Halt!", "Done"]])


func test_an_action_can_free_another_agent_and_the_crowd() -> void:
	var crowd: EthogramCrowd = added(EthogramCrowd.new())
	var bodies := [sentry(), sentry()]
	var done: Array = bodies[1].done
	for body: Sentry in bodies:
		body.agent.crowd = crowd
	await frames(3)
	bodies[0].enemy = self
	bodies[0].agent.report_change(&"enemy")
	bodies[1].agent.report_change(&"enemy")
	bodies[0].on_shout = func() -> void:
		bodies[0].on_shout = Callable()
		bodies[1].free()
		crowd.free()
	await frames(3)
	check(done, ["rest", "stop resting"])
	check(bodies[0].agent.tick(FRAME), EthogramAgent.RUNNING)


func test_a_signal_handler_can_free_the_body() -> void:
	var body := sentry()
	var done := body.done
	body.agent.tick_mode = EthogramAgent.TICK_PHYSICS
	body.agent.state_entered.connect(body.queue_free.unbind(1))
	await frames(3)
	check([is_instance_valid(body), done], [false, ["rest", "stop resting"]])


func test_what_an_action_does_to_its_agent_waits_for_the_end_of_the_tick() -> void:
	var body := sentry()
	var read := []
	tick(body.agent)
	body.enemy = self
	body.on_shout = func() -> void:
		body.on_shout = Callable()
		body.enemy = null
		body.agent.set_variable("flees at", 5)
		read.append(body.agent.get_variable("flees at"))
		body.agent.stop()
		body.agent.send_event("alarm", {"place": Vector2(900, 0)})
	tick(body.agent)
	check([read, body.agent.get_variable("flees at"), body.done[-1]], [[35.0], 5.0, "Done"])
	tick(body.agent)
	check(body.states[-1], "Search")


func test_an_action_cannot_tick_or_save() -> void:
	var body := sentry()
	body.enemy = self
	body.on_shout = func() -> void:
		body.on_shout = Callable()
		check([body.agent.tick(FRAME), body.agent.save().size()], [EthogramAgent.FAILURE, 0])
	tick(body.agent, 2)
	expect_error("cannot be ticked from inside")
	expect_error("cannot be saved or restored from inside")
	body.agent.tick(-1.0)
	expect_error("A tick cannot last -1 seconds.")
