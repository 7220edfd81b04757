extends SceneTree
## Plays the demo with no player: a guard must come to a knock, see the thief, call the others and catch him.
##
## With a window and a path after --, it saves a picture of the chase there.

const SECONDS := 40


func _initialize() -> void:
	_play.call_deferred()


func _play() -> void:
	var main: Node = load("res://main.tscn").instantiate()
	root.add_child(main)
	var entered: Dictionary[String, Array] = {}
	for guard in get_nodes_in_group(&"Guard"):
		entered[guard.name] = []
		guard.get_node(^"Agent").state_entered.connect(entered[guard.name].append)

	await create_timer(4.0).timeout
	main.get_node(^"Thief").position = Vector2(540, 540)
	main.get_node(^"Thief").knock()
	var chasing := 0
	for _frame in SECONDS * Engine.physics_ticks_per_second:
		await physics_frame
		chasing += int(entered.YardGuard.has(&"Chase"))
		if chasing == 12 and not OS.get_cmdline_user_args().is_empty():
			root.get_texture().get_image().save_png(OS.get_cmdline_user_args()[0])
		if paused:
			break

	print(entered)
	var is_caught: bool = main.get_node(^"Message").text.begins_with("Caught")
	var has_called: bool = entered.VaultGuard.has(&"Investigate")
	quit(0 if is_caught and has_called and entered.YardGuard.has(&"Chase") else 1)
