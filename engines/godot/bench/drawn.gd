extends "body.gd"
## The actions that the drawn guard needs.

var _agent := EthogramAgent.new()
var _action: EthogramAction


func _init() -> void:
	_agent.cast = preload("watch.behaviour.json")
	add_child(_agent)


func walk(action: EthogramAction) -> void:
	_start(action, WALK_FRAMES)


func search(action: EthogramAction) -> void:
	_start(action, SEARCH_FRAMES)


func chase(action: EthogramAction) -> void:
	_start(action, 0)


func rest(action: EthogramAction) -> void:
	_start(action, 0)


func _start(action: EthogramAction, frames: int) -> void:
	_action = action
	action.keep_running()
	_begin(frames)


func _change(sensor: StringName, value: Variant) -> void:
	set(sensor, value)
	_agent.report_change(sensor)


func _end() -> void:
	_action.finish()
