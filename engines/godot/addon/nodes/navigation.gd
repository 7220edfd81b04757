class_name EthogramNavigation
extends EthogramAbility
## Moves and turns the body: along the scene's navigation mesh, or with none, in straight lines.
##
## A character body slides along what it hits. Any other is simply moved.

const GAME_MODEL := {"walking_speed": false, "turning_speed": false, "reach": false, "own_route": false}
const PACES := {&"Walk": 1.0, &"Run": 1.5, &"Creep": 0.5}
## How near, in tiles, counts as being at a place.
const ARRIVAL := 0.25
## How far a target moves, in tiles, before the path to it is planned again.
const REPLAN_AFTER := 0.5
## For so many physics frames, having no path may only mean that the mesh is still being merged.
const MESH_DELAY := 60

@export_range(0.0, 20.0, 0.1, "suffix:tiles/s") var walking_speed := 3.0
@export_range(1.0, 3600.0, 1.0, "suffix:°/s") var turning_speed := 540.0
## How near, from middle to middle, counts as touching.
@export_range(0.0, 10.0, 0.05, "suffix:tiles") var reach := 0.9
## The route “Own”: a Path2D, a Path3D, or a node whose children are its points. Any other is found by its group.
@export var own_route: Node

## The latest action to want the legs. They stand still once it is over.
var _mover: EthogramAction
var _path: Array[Vector3] = []
var _goal := Vector3.INF
var _pace := 1.0
var _next_points: Dictionary[StringName, int] = {}
var _start := Vector3.INF
var _frames := 0


func _physics_process(delta: float) -> void:
	_frames += 1
	if not _start.is_finite():
		_start = _here()
	var step := Vector3.ZERO
	if _mover != null and _mover.is_running:
		step = _step_along_path(walking_speed * _pace * delta)
	elif _mover == null:
		return
	else:
		_mover = null
	if not step.is_zero_approx():
		_turn_towards(atan2(step.z, step.x), delta)
	_move(step, delta)


func myself() -> Node:
	return _body


func starting_place() -> Variant:
	return _point_of(_start if _start.is_finite() else _here())


func distance_to(thing: Variant) -> float:
	return minf(_distance(_believed(thing)), FAR)


func bearing_to(thing: Variant) -> float:
	var spot := _believed(thing)
	return rad_to_deg(angle_difference(_heading(), _heading_to(spot))) if spot.is_finite() else 0.0


## On the ground, in tiles.
func position_of(thing: Variant) -> Vector2:
	var spot := _believed(thing)
	if not spot.is_finite():
		spot = _here()
	return Vector2(spot.x, spot.z)


func place(position: Vector2) -> Variant:
	return _point_of(Vector3(position.x, _here().y, position.y))


func is_touching(thing: Variant) -> bool:
	return _distance(_locate(thing)) <= (reach if typeof(thing) == TYPE_OBJECT else ARRIVAL)


func touching(kind: StringName) -> bool:
	return _others(kind).any(is_touching)


func can_reach(thing: Variant) -> bool:
	var spot := _believed(thing)
	var path := _plan(spot)
	return not path.is_empty() and path[-1].distance_to(spot) <= maxf(reach, 1.0)


func move_to(action: EthogramAction, target: Variant, speed: StringName) -> bool:
	while action.is_running and not is_touching(target):
		if not _head_for(action, _believed(target), speed):
			_give_up_on(target)
			return false
		await action.ticked
	return true


func follow(action: EthogramAction, target: Variant, distance: float, speed: StringName) -> bool:
	while action.is_running:
		var spot := _believed(target)
		if _distance(spot) <= distance and _distance(_locate(target)) <= distance:
			_halt(action)
		elif not _head_for(action, spot, speed):
			_give_up_on(target)
			break
		await action.ticked
	return false


func patrol(action: EthogramAction, route: StringName, speed: StringName) -> bool:
	var own: Node = own_route if is_instance_valid(own_route) else null
	var points := _points_of(own if route == &"Own" else get_tree().get_first_node_in_group(route))
	var unreachable := 0
	while action.is_running and unreachable < points.size():
		var next: int = _next_points.get(route, 0) % points.size()
		if _distance(points[next]) <= ARRIVAL:
			unreachable = 0
			_next_points[route] = next + 1
		elif not _head_for(action, points[next], speed):
			unreachable += 1
			_next_points[route] = next + 1
		await action.ticked
	return false


func flee(action: EthogramAction, from: Variant, distance: float, speed: StringName) -> bool:
	var refuge := Vector3.INF
	var threat := _believed(from)
	while action.is_running and _distance(threat) < distance:
		var is_overtaken := refuge.distance_to(threat) < _distance(threat)
		if is_overtaken or not _head_for(action, refuge, speed):
			refuge = _refuge_from(threat, distance)
			if not _head_for(action, refuge, speed) and _frames > MESH_DELAY:
				return false
		await action.ticked
		threat = _believed(from)
	return threat.is_finite()


func face(action: EthogramAction, target: Variant) -> bool:
	var delta := 0.0
	while action.is_running and _believed(target).is_finite():
		if _turn_towards(_heading_to(_believed(target)), delta):
			return true
		delta = await action.ticked
	return false


func turn(action: EthogramAction, heading: float) -> void:
	var delta := 0.0
	while action.is_running and not _turn_towards(deg_to_rad(heading), delta):
		delta = await action.ticked


func look_around(action: EthogramAction, seconds: float) -> void:
	var left := seconds
	while action.is_running and left > 0.0:
		var delta: float = minf(await action.ticked, left)
		left -= delta
		_set_heading(_heading() + TAU * delta / seconds)


func stand(action: EthogramAction, seconds: float) -> void:
	while action.is_running and seconds > 0.0:
		seconds -= await action.ticked


## With sight beside it, it knows only where a node was last seen.
func _believed(thing: Variant) -> Vector3:
	var sight := _sight()
	return sight.whereabouts(thing) if sight != null and is_instance_valid(thing) else _locate(thing)


func _give_up_on(thing: Variant) -> void:
	if _sight() != null and is_instance_valid(thing):
		_sight().give_up_on(thing)


func _sight() -> EthogramSight:
	for sibling in _agent.get_children():
		if sibling is EthogramSight:
			return sibling
	return null


## False if it can come no nearer.
func _head_for(action: EthogramAction, goal: Vector3, speed: StringName) -> bool:
	if not goal.is_finite():
		return false
	if _mover != action or _path.is_empty() or _goal.distance_to(goal) > REPLAN_AFTER:
		_goal = goal
		_path = _plan(goal)
		if _path.is_empty():
			return _frames <= MESH_DELAY
		if _distance(_path[-1]) <= ARRIVAL / 2.0:
			_path.clear()
	_mover = action
	_pace = PACES.get(speed, 1.0)
	return not _path.is_empty()


func _halt(action: EthogramAction) -> void:
	if _mover == action:
		_path.clear()


## It ends at the nearest point that can be reached.
func _plan(goal: Vector3) -> Array[Vector3]:
	var path: Array[Vector3] = []
	if not goal.is_finite():
		return path
	var server: Object = NavigationServer2D if _body is Node2D else NavigationServer3D
	var map: RID = (_body.get_world_2d() if _body is Node2D else _body.get_world_3d()).navigation_map
	if server.map_get_regions(map).is_empty():
		path.append(goal)
	elif server.map_get_iteration_id(map) > 0:
		for point: Variant in server.map_get_path(map, _body.global_position, _point_of(goal), true):
			path.append(_spot_of(point))
	return path


func _refuge_from(threat: Vector3, distance: float) -> Vector3:
	var best := Vector3.INF
	var most := _here().distance_to(threat) + ARRIVAL
	for eighth in 8:
		var way := _heading_to(threat) + PI + eighth * TAU / 8.0
		var path := _plan(_here() + Vector3(cos(way), 0.0, sin(way)) * distance)
		if not path.is_empty() and path[-1].distance_to(threat) > most:
			best = path[-1]
			most = best.distance_to(threat)
	return best


func _points_of(route: Node) -> Array[Vector3]:
	var points: Array[Vector3] = []
	if (route is Path2D or route is Path3D) and route.curve != null:
		for index: int in route.curve.point_count:
			points.append(_spot_of(route.to_global(route.curve.get_point_position(index))))
	elif route != null:
		points.assign(route.get_children().map(_locate).filter(func(spot: Vector3) -> bool: return spot.is_finite()))
	return points


func _step_along_path(length: float) -> Vector3:
	while _path.size() > 1 and _distance(_path[0]) <= length:
		_path.pop_front()
	if _path.is_empty():
		return Vector3.ZERO
	var offset := _path[0] - _here()
	if _body is CharacterBody3D:
		offset.y = 0.0
	if offset.length() <= length:
		_path.pop_front()
	return offset.limit_length(length)


func _move(step: Vector3, delta: float) -> void:
	if _body is CharacterBody2D:
		_body.velocity = _point_of(step / delta)
		_body.move_and_slide()
	elif _body is CharacterBody3D:
		var fall: float = 0.0 if _body.is_on_floor() else _body.velocity.y + _body.get_gravity().y * delta
		_body.velocity = _point_of(step / delta) + Vector3.UP * fall
		_body.move_and_slide()
	else:
		_body.global_position += _point_of(step)


## True once it faces that way.
func _turn_towards(heading: float, delta: float) -> bool:
	_set_heading(rotate_toward(_heading(), heading, deg_to_rad(turning_speed) * delta))
	return absf(angle_difference(_heading(), heading)) < 0.01
