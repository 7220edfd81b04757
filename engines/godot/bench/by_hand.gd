extends "body.gd"
## The guard of watch.ethogram.json, as a programmer would write it.

enum State { PATROL, WATCH, CHASE, SEARCH, RECOVER }

const WATCH_TIME := 1.99

var _state := State.PATROL
var _has_ended := false
var _watched := 0.0


func _ready() -> void:
	_enter(State.PATROL)


func _physics_process(delta: float) -> void:
	if _state == State.RECOVER:
		if health >= 30.0:
			_enter(State.PATROL)
	elif health < 30.0:
		_enter(State.RECOVER)
	elif _state == State.CHASE:
		if not sees_thief:
			_enter(State.SEARCH)
	elif sees_thief:
		_enter(State.CHASE)
	elif _state == State.SEARCH:
		if _has_ended:
			_enter(State.PATROL)
	elif hears_noise:
		_enter(State.SEARCH)
	elif _state == State.PATROL:
		if _has_ended:
			_enter(State.WATCH)
	else:
		_watched += delta
		if _watched >= WATCH_TIME:
			_enter(State.PATROL)


func _enter(state: State) -> void:
	if state == State.PATROL and (sees_thief or hears_noise):
		state = State.CHASE if sees_thief else State.SEARCH
	_state = state
	_has_ended = false
	_watched = 0.0
	match state:
		State.PATROL:
			_begin(WALK_FRAMES)
		State.SEARCH:
			_begin(SEARCH_FRAMES)
		State.CHASE, State.RECOVER:
			_begin(0)


func _end() -> void:
	_has_ended = true
