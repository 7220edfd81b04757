extends SceneTree
## In the editor, where a game's scripts do not run, an agent must still know what they lack, and must not tick.


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	await process_frame
	while EditorInterface.get_resource_filesystem().is_scanning():
		await process_frame
	var body := Node2D.new()
	var agent := EthogramAgent.new()
	agent.cast = load("res://pen.behaviour.json")
	agent.crowd = EthogramCrowd.new()
	agent.team = EthogramTeam.new()
	for node: Node in [agent.crowd, agent.team, agent]:
		body.add_child(node)
	root.add_child(body)
	var lacking := agent.get_problems().size()
	body.set_script(load("res://scripts/sentry.gd"))
	var entered := []
	agent.state_entered.connect(entered.append)
	for _frame in 10:
		await physics_frame
	print("It lacked %d, then had %s, and entered %s." % [lacking, agent.get_problems(), entered])
	body.free()
	quit()
