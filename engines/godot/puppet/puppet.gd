extends SceneTree
## A game whose agent passes every call to Ethogram's bench. engines/tracer/src/lib.rs has the protocol.

const Bench := preload("bench.gd")
const MEMBER := 1

var _cast := EthogramCast.new()
var _bench: Bench
var _agent: EthogramAgent
var _team: EthogramTeam


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	_bench = Bench.new()
	root.add_child(_bench)
	_bench.read_export(OS.get_cmdline_user_args()[0])
	_cast.json = _bench.json
	_spawn()
	var words := _bench.hear()
	while not words.is_empty():
		_obey(words[0], words.slice(1))
		words = _bench.hear()
	_bench.is_muted = true
	quit()


func _spawn() -> void:
	_team = EthogramTeam.new()
	_team.tick_mode = EthogramAgent.TICK_MANUAL
	_team.random_seed = 0
	root.add_child(_team)
	_agent = EthogramAgent.new()
	_agent.set_script(_bench.write_script())
	_agent.set(&"_bench", _bench)
	_agent.cast = _cast
	_agent.team = _team
	_agent.tick_mode = EthogramAgent.TICK_MANUAL
	_agent.random_seed = 0
	_agent.event_sent.connect(_bench.tell_of_event)
	# Random behaviours are full of faults, which would otherwise be warnings.
	_agent.faulted.connect(func(_message: String) -> void: pass)
	_bench.node_numbered(MEMBER).add_child(_agent)


func _obey(command: String, words: PackedStringArray) -> void:
	match command:
		"event":
			var event: Dictionary = _bench.model.events[int(words[0])]
			_agent.send_event_from(_bench.value_of(words[1]), event.name, _bench.fields_of(event, words.slice(2)))
		"tick":
			print("@ done %d" % _tick(int(words[0]) / 1e9))
		"save":
			_save_and_restore()
			print("@ done 0")
		"reload":
			var path := " ".join(words)
			_cast.json = FileAccess.get_file_as_string(path)
			# An agent reloads before it is next used, and its calls until then are in the terms of the old export.
			_agent.save()
			_bench.read_export(path)
			print("@ done 0")


func _tick(delta: float) -> int:
	if not _bench.has_team():
		return _agent.tick(delta)
	var status := [EthogramAgent.RUNNING]
	var note_end := func(succeeded: bool) -> void:
		status[0] = EthogramAgent.SUCCESS if succeeded else EthogramAgent.FAILURE
	_agent.ended.connect(note_end)
	_team.tick(delta)
	_agent.ended.disconnect(note_end)
	return status[0]


## Into new nodes, as a loaded game would. The bench's actions go on meanwhile, so it is told nothing.
func _save_and_restore() -> void:
	var saved_agent := _agent.save()
	var saved_team := _team.save()
	_bench.is_muted = true
	_agent.free()
	_team.free()
	_bench.is_muted = false
	_spawn()
	_agent.restore(saved_agent)
	_team.restore(saved_team)
