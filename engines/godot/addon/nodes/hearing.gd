class_name EthogramHearing
extends EthogramAbility
## Hears noises, through walls too, and makes them.

## The agent gets this as its event “noise”.
signal noise(place: Variant)

const GAME_MODEL := {"distance": false, "broadcast": false, "hear": false}
const GROUP := &"_ethogram_hearing"
## For so many seconds, a noise counts as being heard.
const ECHO := 0.5

@export_range(0.0, 100.0, 0.1, "suffix:tiles") var distance := 10.0

var _last_place: Variant
var _silent_for := INF


## Makes a noise at a node, which carries so many tiles. That node's own agent does not hear it.
static func broadcast(source: Node, loudness: float) -> void:
	source.get_tree().call_group(GROUP, &"hear", source, loudness)


func _init() -> void:
	add_to_group(GROUP)


func _physics_process(delta: float) -> void:
	_silent_for += delta


func hear(source: Node, loudness: float) -> void:
	if source != _body and can_process() and _distance(_locate(source)) <= minf(distance, loudness):
		_last_place = _point_of(_locate(source))
		_silent_for = 0.0
		noise.emit(_last_place)


func hears_noise() -> bool:
	return _silent_for <= ECHO


func last_noise() -> Variant:
	return _last_place


func make_noise(loudness: float) -> void:
	broadcast(_body, loudness)
