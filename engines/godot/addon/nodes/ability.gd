@icon("../icons/ability.svg")
@abstract class_name EthogramAbility
extends Node
## A child of an [EthogramAgent] that gives it some of the arena's sensors and actions, in 2D or 3D.
##
## It works with spots: vectors in tiles, whose ground is x and z. As in the arena, a heading of 0 is along x, and a
## place is a thing too.

## What a sensor answers for something that is not known.
const FAR := 9999.0

## The node that turns and looks. With none, that is the agent's body.
@export var head: Node

var _agent: EthogramAgent
var _body: Node


func _notification(what: int) -> void:
	if what != NOTIFICATION_ENTER_TREE:
		return
	_agent = get_parent() as EthogramAgent
	_body = _agent.find_body() if _agent != null else null
	if not (_body is Node2D or _body is Node3D):
		push_error("%s: It must be a child of an EthogramAgent whose body is a Node2D or a Node3D." % get_path())
		process_mode = PROCESS_MODE_DISABLED


func _here() -> Vector3:
	return _spot_of(_body.global_position)


func _spot_of(point: Variant) -> Vector3:
	var spot: Vector3 = Vector3(point.x, 0.0, point.y) if point is Vector2 else point
	return spot / _agent.tile_size


## The Vector2 or Vector3 that the scene has for a spot.
func _point_of(spot: Vector3) -> Variant:
	if _body is Node2D:
		return Vector2(spot.x, spot.z) * _agent.tile_size
	return spot * _agent.tile_size


## Where a thing or place is. It is not finite for nothing, so no distance to that is ever short.
func _locate(thing: Variant) -> Vector3:
	if typeof(thing) == TYPE_VECTOR2 or typeof(thing) == TYPE_VECTOR3:
		return _spot_of(thing)
	if is_instance_valid(thing) and (thing is Node2D or thing is Node3D) and thing.is_inside_tree():
		return _spot_of(thing.global_position)
	return Vector3.INF


## On the ground, since a body's origin is seldom at the height of a path.
func _distance(spot: Vector3) -> float:
	return ((spot - _here()) * Vector3(1.0, 0.0, 1.0)).length() if spot.is_finite() else INF


func _heading() -> float:
	var turning := head if head != null else _body
	if turning is Node2D:
		return turning.global_rotation
	var forward: Vector3 = -turning.global_basis.z
	return atan2(forward.z, forward.x)


func _set_heading(angle: float) -> void:
	var turning := head if head != null else _body
	if turning is Node2D:
		turning.global_rotation = angle
	else:
		turning.global_rotation.y = -angle - PI / 2.0


func _heading_to(spot: Vector3) -> float:
	var offset := spot - _here()
	return atan2(offset.z, offset.x)


## A kind is a group.
func _others(kind: StringName) -> Array[Node]:
	var others := get_tree().get_nodes_in_group(kind)
	others.erase(_body)
	return others
