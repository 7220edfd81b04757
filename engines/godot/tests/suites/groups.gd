extends "../suite.gd"
## Crowds and teams.


func test_an_agent_sleeps_until_a_change_is_reported() -> void:
	var crowd := _crowd()
	var body := _sleeper(crowd)
	body.health = 1.0
	check([crowd.tick(FRAME), body.agent.is_asleep()], [0, true])
	body.agent.report_change(&"health")
	check([crowd.tick(FRAME), body.states[-1]], [1, "Flee"])
	body.agent.report_change(&"wealth")
	expect_error("The game model has no sensor “wealth”.")


func test_an_end_an_event_and_a_variable_each_wake_it() -> void:
	var crowd := _crowd()
	var bodies := [_sleeper(crowd), _sleeper(crowd), _sleeper(crowd), _sleeper(crowd)]
	bodies[0].resting.finish()
	bodies[1].alarm.emit(Vector2(900, 0))
	bodies[2].health = 50.0
	bodies[2].agent.set_variable("flees at", 60)
	check(crowd.tick(FRAME), 3)
	tick(crowd)
	check(bodies.map(func(body: Sentry) -> String: return body.states[-1]), ["Hide", "Search", "Flee", "Watch"])


func test_a_sleepers_variables_move_on() -> void:
	var crowd := _crowd()
	var body := _sleeper(crowd)
	var before: float = body.agent.get_variable("boredom")
	tick(crowd, 100)
	check(is_equal_approx(body.agent.get_variable("boredom"), before + 2.0))


func test_a_freed_node_wakes_whoever_remembers_it() -> void:
	var crowd := _crowd()
	var body := _sleeper(crowd)
	_sleeper(crowd).position.x = 900.0
	body.enemy = added(Node.new())
	body.agent.report_change(&"enemy")
	tick(crowd, 5)
	body.enemy.free()
	check([crowd.tick(FRAME), body.states[-1]], [1, "Watch"])


func test_a_limit_spreads_the_turns() -> void:
	var crowd := _crowd()
	for _member in 3:
		_sleeper(crowd).health = 1.0
	crowd.limit = 2
	crowd.report_change_to_all(&"health")
	check(crowd.tick(FRAME), 2)


func test_a_distant_agent_is_polled_less_often() -> void:
	var crowd := _crowd()
	var body := _sleeper(crowd)
	body.agent.poll_every = 4
	body.alarm.emit(Vector2(900, 0))
	tick(crowd)
	var turns := 0
	for _tick in 20:
		turns += crowd.tick(FRAME)
	check(turns, 5)


func test_a_team_hands_out_roles_and_shares_variables() -> void:
	var team := _team()
	var members := [_member(team), _member(team)]
	tick(team, 2)
	check(_variables(members, "leads"), [true, false])
	members[0].agent.set_variable("rally", 7)
	members[0].free()
	tick(team, 2)
	check([members[1].agent.get_variable("leads"), members[1].agent.get_variable("rally")], [true, 7.0])


func test_a_team_is_saved_beside_its_members() -> void:
	var team := _team()
	var members := [_member(team), _member(team)]
	members[0].health = 0.0
	tick(team, 2)
	var saved := team.save()
	for node: Node in members + [team]:
		node.free()
	team = _team()
	members = [_member(team), _member(team)]
	check(team.restore(saved), OK)
	tick(team, 2)
	check(_variables(members, "leads"), [false, true])


func _crowd() -> EthogramCrowd:
	var crowd := EthogramCrowd.new()
	crowd.tick_mode = EthogramAgent.TICK_MANUAL
	return added(crowd)


func _sleeper(crowd: EthogramCrowd) -> Sentry:
	var body := sentry()
	body.agent.crowd = crowd
	tick(crowd, 4)
	return body


func _team() -> EthogramTeam:
	var team := EthogramTeam.new()
	team.tick_mode = EthogramAgent.TICK_MANUAL
	return added(team)


func _member(team: EthogramTeam) -> Sentry:
	var body := sentry("Squad")
	body.agent.team = team
	return body


func _variables(members: Array, variable: String) -> Array:
	return members.map(func(member: Sentry) -> Variant: return member.agent.get_variable(variable))
