class_name EthogramSight
extends EthogramAbility
## Sees the nodes of a group within a field of view, and remembers where.

const GAME_MODEL := {
	"angle": false,
	"distance": false,
	"wall_mask": false,
	"eye_height": false,
	"whereabouts": false,
	"give_up_on": false,
}
## A thing is noticed again after it has been out of sight for so many seconds.
const NOTICE_AFTER := 10.0

@export_range(0.0, 360.0, 1.0, "degrees") var angle := 140.0
@export_range(0.0, 100.0, 0.1, "suffix:tiles") var distance := 7.0
## The physics layers that block sight.
@export_flags_2d_physics var wall_mask := 1
## In 3D, how far above two bodies' origins the line between them runs.
@export_range(0.0, 10.0, 0.1, "suffix:tiles") var eye_height := 0.5

var _now := 0.0
## By instance id, so that a freed node is no key.
var _sightings: Dictionary[int, Sighting] = {}
## The kinds that the behaviour has asked about, which it goes on watching for.
var _kinds: Dictionary[StringName, Watch] = {}


func _physics_process(delta: float) -> void:
	for kind in _kinds:
		_look_for(kind)
	_now += delta


func sees(kind: StringName) -> bool:
	return not in_sight(kind).is_empty()


func notices(kind: StringName) -> bool:
	return _look_for(kind).noticed_at == _now


func in_sight(kind: StringName) -> Array:
	return _look_for(kind).seen.filter(is_instance_valid)


func nearest_in_sight(kind: StringName) -> Node:
	return _nearest_of(in_sight(kind))


func known(kind: StringName) -> Array:
	_look_for(kind)
	return _others(kind).filter(func(other: Node) -> bool: return _sightings.has(other.get_instance_id()))


func knows_of(kind: StringName) -> bool:
	return not known(kind).is_empty()


func nearest(kind: StringName) -> Node:
	return _nearest_of(known(kind))


func last_seen(kind: StringName) -> Variant:
	var latest := _look_for(kind).latest
	return _point_of(latest.spot) if latest != null else null


func time_since_seen(kind: StringName) -> float:
	var latest := _look_for(kind).latest
	return _now - latest.time if latest != null else FAR


func can_see(thing: Variant) -> bool:
	var spot := _locate(thing)
	var gap := _distance(spot)
	if gap > distance:
		return false
	var is_in_view := absf(angle_difference(_heading(), _heading_to(spot))) <= deg_to_rad(angle / 2.0)
	return (gap <= 1.0 or is_in_view) and _has_clear_line(spot, thing)


func is_a(thing: Node, kind: StringName) -> bool:
	return thing != null and thing.is_in_group(kind)


func forget(kind: StringName) -> void:
	for other: Node in known(kind):
		if not can_see(other):
			give_up_on(other)


## The spot where it believes a node is. Of one that it has never seen, it has been told.
func whereabouts(thing: Node) -> Vector3:
	var sighting: Sighting = _sightings.get(thing.get_instance_id())
	return sighting.spot if sighting != null and sighting.time != _now and not can_see(thing) else _locate(thing)


## Forgets a node that was not where it was seen.
func give_up_on(thing: Node) -> void:
	_sightings.erase(thing.get_instance_id())


## It looks once in a frame, however often it is asked.
func _look_for(kind: StringName) -> Watch:
	if not _kinds.has(kind):
		_kinds[kind] = Watch.new()
	var watch := _kinds[kind]
	if watch.looked_at == _now:
		return watch
	watch.looked_at = _now
	watch.seen = _others(kind).filter(can_see)
	for other: Node in watch.seen:
		var former: Sighting = _sightings.get(other.get_instance_id())
		if former == null:
			_forget_the_freed()
		watch.latest = Sighting.new(_locate(other), _now, former)
		_sightings[other.get_instance_id()] = watch.latest
		if watch.latest.is_news:
			watch.noticed_at = _now
	return watch


func _forget_the_freed() -> void:
	for id: int in _sightings.keys():
		if not is_instance_id_valid(id):
			_sightings.erase(id)


func _nearest_of(others: Array) -> Node:
	var best: Node = null
	var least := INF
	for other: Node in others:
		var gap := _distance(whereabouts(other))
		if gap < least:
			best = other
			least = gap
	return best


func _has_clear_line(spot: Vector3, thing: Variant) -> bool:
	var ends: Array[RID] = []
	for end: Variant in [_body, thing]:
		if end is CollisionObject2D or end is CollisionObject3D:
			ends.append(end.get_rid())
	var from: Variant = _point_of(_here() + Vector3.UP * eye_height)
	var to: Variant = _point_of(spot + Vector3.UP * eye_height)
	if _body is Node2D:
		var flat := PhysicsRayQueryParameters2D.create(from, to, wall_mask, ends)
		return _body.get_world_2d().direct_space_state.intersect_ray(flat).is_empty()
	var ray := PhysicsRayQueryParameters3D.create(from, to, wall_mask, ends)
	return _body.get_world_3d().direct_space_state.intersect_ray(ray).is_empty()


class Sighting:
	var spot: Vector3
	var time: float
	## Whether the thing has just come into sight. One thing can be of several kinds, and is news to each.
	var is_news: bool

	func _init(at: Vector3, now: float, former: Sighting) -> void:
		spot = at
		time = now
		is_news = former == null or now - former.time > NOTICE_AFTER or (former.time == now and former.is_news)


class Watch:
	var seen := []
	var latest: Sighting
	var looked_at := -1.0
	var noticed_at := -1.0
