extends Node
## Guards, and the same things that happen to them in every run.

const Body := preload("body.gd")
const GUARDS := 1000
## Each is a sensor, its value meanwhile, and for how many frames.
const INCIDENTS := [[&"sees_thief", true, 100], [&"hears_noise", true, 5], [&"health", 20.0, 150]]
const CALM := {&"sees_thief": false, &"hears_noise": false, &"health": 100.0}

var guards: Array[Body] = []

var _frame := 0
var _agenda: Dictionary[int, Array] = {}
var _random := RandomNumberGenerator.new()


func _init(script: GDScript, has_crowd: bool) -> void:
	_random.seed = 1
	# After the guards, as drawn ones are ticked before any node.
	process_physics_priority = 1
	var crowd := EthogramCrowd.new()
	add_child(crowd)
	for _guard in GUARDS:
		var guard: Body = script.new()
		guard._world = self
		if has_crowd:
			guard._agent.crowd = crowd
		guards.append(guard)
		add_child(guard)


## One incident in each frame, so a guard has one every 20 s.
func _physics_process(_delta: float) -> void:
	for job: Callable in _agenda.get(_frame, []):
		job.call()
	_agenda.erase(_frame)
	var guard := guards[_random.randi() % GUARDS]
	var incident: Array = INCIDENTS[_random.randi() % INCIDENTS.size()]
	guard._change(incident[0], incident[1])
	after(incident[2], guard._change.bind(incident[0], CALM[incident[0]]))
	_frame += 1


func after(frames: int, job: Callable) -> void:
	_agenda.get_or_add(_frame + frames, []).append(job)
