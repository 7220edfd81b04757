extends Node
## What both kinds of guard sense and do. Acting costs next to nothing, so that deciding is what is timed.

const WALK_FRAMES := 200
const SEARCH_FRAMES := 150

var health := 100.0
var sees_thief := false
var hears_noise := false

var _world: Node
## Tells the latest action from those that it has replaced.
var _begun := 0


## The world calls this as it changes a sensor.
func _change(sensor: StringName, value: Variant) -> void:
	set(sensor, value)


## It ends after so many frames, or with 0, never.
func _begin(frames: int) -> void:
	_begun += 1
	if frames > 0:
		_world.after(frames, _end_if_latest.bind(_begun))


func _end_if_latest(number: int) -> void:
	if number == _begun:
		_end()


func _end() -> void:
	pass
