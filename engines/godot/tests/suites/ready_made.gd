extends "../suite.gd"
## The arena's verbs with no script, in both 2D and 3D. Positions here are in tiles.

const VERBS: EthogramCast = preload("../verbs.behaviour.json")
const TILES := {2: 32.0, 3: 1.0}

var _dimensions: int
var _ends := []


func test_it_moves_round_what_the_mesh_leaves_out() -> void:
	for dimensions: int in TILES:
		var world := _world(dimensions)
		_add_mesh(world)
		var body := _actor(world, "Move", _node_at(world, Vector2(4, 0)))
		var farthest := 0.0
		while _ends.is_empty():
			await frames(1)
			farthest = maxf(farthest, _where(body).y)
		check([_ends[0], farthest > 2.8, _where(body).distance_to(Vector2(4, 0)) < 1.0], [true, true, true])
		world.free()


func test_it_fails_to_move_where_no_path_leads() -> void:
	for dimensions: int in TILES:
		var world := _world(dimensions)
		_add_mesh(world)
		_actor(world, "Move", _node_at(world, Vector2(-6, 0)))
		await frames(90)
		check(_ends.front(), false)
		world.free()


func test_it_patrols() -> void:
	for dimensions: int in TILES:
		var world := _world(dimensions)
		var body := _actor(world, "Patrol")
		var route := added(Node.new(), world)
		_node_at(route, Vector2(2, 0))
		_node_at(route, Vector2(0, 2))
		body.get_node(^"Agent/Navigation").own_route = route
		var visits := []
		for _frame in 200:
			await frames(1)
			var corner := _where(body).snappedf(0.7) / 0.7
			if corner.round() in [Vector2(3, 0), Vector2(0, 3)] and (visits.is_empty() or visits[-1] != corner.round()):
				visits.append(corner.round())
		check(visits.slice(0, 3), [Vector2(3, 0), Vector2(0, 3), Vector2(3, 0)])
		world.free()


func test_a_freed_route_is_none() -> void:
	var world := _world(2)
	var body := _actor(world, "Patrol")
	var route := added(Node.new(), world)
	body.get_node(^"Agent/Navigation").own_route = route
	route.free()
	await frames(3)
	check(_ends.front(), false)


func test_a_place_for_a_node_is_reported() -> void:
	var body := _actor(_world(2), "Follow")
	var source := "extends Node\nfunc follow(_action: EthogramAction, _target: Node, _a, _b): pass"
	var agent: EthogramAgent = body.get_node(^"Agent")
	agent.move_child(added(script_of(source).new(), agent), 0)
	agent.set_variable("target", Vector2(3, 4))
	await frames(2)
	expect_error("so a place came as null")


func test_it_follows_until_the_target_is_freed() -> void:
	for dimensions: int in TILES:
		var world := _world(dimensions)
		var target := _node_at(world, Vector2(5, 0))
		var body := _actor(world, "Follow", target)
		await frames(100)
		check([_ends, absf(_where(body).x - 3.0) < 0.2], [[], true])
		target.free()
		await frames(2)
		check(_ends.front(), false)
		world.free()


func test_it_flees() -> void:
	for dimensions: int in TILES:
		var world := _world(dimensions)
		var body := _actor(world, "Flee", _node_at(world, Vector2(1, 0)))
		await frames(120)
		check([_ends.front(), _where(body).x < -3.9], [true, true])
		world.free()


func test_it_faces() -> void:
	for dimensions: int in TILES:
		var world := _world(dimensions)
		var body := _actor(world, "Face", _node_at(world, Vector2(0, 3)))
		await frames(30)
		var forward: Variant = body.transform.x if dimensions == 2 else Vector2(-body.basis.z.x, -body.basis.z.z)
		check([_ends.front(), forward.distance_to(Vector2.DOWN) < 0.02], [true, true])
		world.free()


func test_it_sees_the_nearest_in_front_unless_a_wall_is_between() -> void:
	for dimensions: int in TILES:
		var world := _world(dimensions)
		var agent := _actor(world, "Look").get_node(^"Agent")
		var thieves := [Vector2(-2, 0), Vector2(6, 0), Vector2(4, 0), Vector2(9, 5)].map(
			func(at: Vector2) -> Node: return _node_at(world, at)
		)
		var wall := _add_wall(world, Vector2(2, 0))
		await frames(2)
		for thief: Node in thieves:
			thief.add_to_group(&"Thief")
		await frames(3)
		check(agent.get_variable("found"), null)
		wall.free()
		await frames(3)
		check(agent.get_variable("found"), thieves[2])

		var sight: EthogramSight = agent.get_node(^"Sight")
		thieves[2].position *= -1.0
		thieves[1].free()
		await frames(60)
		check(
			[sight.sees(&"Thief"), sight.nearest(&"Thief"), sight.last_seen(&"Thief")],
			[false, thieves[2], -thieves[2].position]
		)
		check(absf(sight.time_since_seen(&"Thief") - 1.0) < 0.05)
		world.free()


func test_it_hears_a_noise_that_carries() -> void:
	for dimensions: int in TILES:
		var world := _world(dimensions)
		var agent := _actor(world, "Look").get_node(^"Agent")
		var source := _node_at(world, Vector2(-4, 0))
		for loudness: float in [3.0, 5.0]:
			EthogramHearing.broadcast(source, loudness)
			await frames(2)
			check(agent.get_variable("found"), source.position if loudness > 4.0 else null)
		world.free()


func test_a_state_plays_its_animation_and_speech_shows() -> void:
	for dimensions: int in TILES:
		var world := _world(dimensions)
		var animation: EthogramAnimation = _actor(world, "Look").get_node(^"Agent/Animation")
		animation.player = _player_of(&"Greet", world)
		_node_at(world, Vector2(2, 0)).add_to_group(&"Thief")
		await frames(3)
		check([animation.is_playing("Greet"), animation.get_child(0, true).text], [true, "Hello"])
		world.free()


func test_playing_an_animation_lasts_as_long_as_it_does() -> void:
	var world := _world(2)
	var agent := _actor(world, "").get_node(^"Agent")
	agent.cast = load("res://mime.behaviour.json")
	agent.get_node(^"Animation").player = _player_of(&"Wave", world)
	await frames(50)
	check(_ends, [])
	await frames(20)
	check(_ends, [true])


func _world(dimensions: int) -> Node:
	_dimensions = dimensions
	_ends.clear()
	return added(Node.new())


func _point(at: Vector2) -> Variant:
	if _dimensions == 2:
		return at * TILES[2]
	return Vector3(at.x, 0.0, at.y)


func _where(node: Node) -> Vector2:
	return node.position / TILES[2] if node is Node2D else Vector2(node.position.x, node.position.z)


func _node_at(parent: Node, at: Vector2, type := "Node") -> Node:
	var node: Node = ClassDB.instantiate("%s%dD" % [type, _dimensions])
	node.position = _point(at)
	return added(node, parent)


## It stands at the origin, and faces along x.
func _actor(world: Node, behaviour: String, target: Node = null) -> Node:
	var body := _node_at(world, Vector2.ZERO)
	if body is Node3D:
		body.rotation.y = -PI / 2.0
	var agent := EthogramAgent.new()
	agent.name = "Agent"
	agent.cast = VERBS
	agent.behaviour = behaviour
	agent.tile_size = TILES[_dimensions]
	if target != null:
		agent.set("parameters/target", target.get_path())
	agent.ended.connect(_ends.append)
	for script: GDScript in [EthogramNavigation, EthogramSight, EthogramHearing, EthogramAnimation]:
		added(script.new(), agent).name = script.get_global_name().trim_prefix("Ethogram")
	added(agent, body)
	return body


## A U whose arms end at (0, 0) and (4, 0).
func _add_mesh(world: Node) -> void:
	var corners := [Vector2(-1, -1), Vector2(1, -1), Vector2(1, 3), Vector2(-1, 5)]
	corners += [Vector2(3, -1), Vector2(5, -1), Vector2(5, 5), Vector2(3, 3)]
	var mesh: Resource = ClassDB.instantiate("NavigationPolygon" if _dimensions == 2 else "NavigationMesh")
	mesh.vertices = corners.map(_point)
	for polygon: Array in [[0, 1, 2, 3], [3, 2, 7, 6], [4, 5, 6, 7]]:
		mesh.add_polygon(polygon)
	_node_at(world, Vector2.ZERO, "NavigationRegion").set(
		"navigation_polygon" if _dimensions == 2 else "navigation_mesh", mesh
	)


func _add_wall(world: Node, at: Vector2) -> Node:
	var wall := _node_at(world, at, "StaticBody")
	var shape: Resource = ClassDB.instantiate("CircleShape2D" if _dimensions == 2 else "SphereShape3D")
	shape.radius = TILES[_dimensions]
	_node_at(wall, Vector2.ZERO, "CollisionShape").shape = shape
	return wall


func _player_of(animation: StringName, world: Node) -> AnimationPlayer:
	var library := AnimationLibrary.new()
	library.add_animation(animation, Animation.new())
	var player := AnimationPlayer.new()
	player.add_animation_library(&"", library)
	return added(player, world)
