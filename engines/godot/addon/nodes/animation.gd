class_name EthogramAnimation
extends EthogramAbility
## Plays the animation that has the name of each state that is entered, plays others as an action, and shows speech.

const GAME_MODEL := {"player": false, "follows_states": false, "speech_time": false}

## An AnimationPlayer, an AnimatedSprite2D or an AnimatedSprite3D.
@export var player: Node
@export var follows_states := true
@export_range(0.1, 10.0, 0.1, "suffix:s") var speech_time := 2.0

var _label: Node
var _speech_left := 0.0


func _ready() -> void:
	if _agent != null:
		_agent.state_entered.connect(_on_state_entered)
	set_process(_label != null)


func _process(delta: float) -> void:
	_speech_left -= delta
	_label.visible = _speech_left > 0.0
	set_process(_label.visible)
	_place_label()


func is_playing(animation: String) -> bool:
	if not _has(animation) or not player.is_playing():
		return false
	return (player.current_animation if player is AnimationPlayer else player.animation) == StringName(animation)


## Succeeds at the animation's end. It fails if there is none of that name.
func play(action: EthogramAction, animation: String) -> bool:
	if not _has(animation):
		return false
	player.play(animation)
	action.stopped.connect(_stop.bind(animation))
	while action.is_running and is_playing(animation):
		await action.ticked
	return true


func say(text: String) -> void:
	if _label == null:
		_label = _flat_label() if _body is Node2D else _standing_label()
		add_child(_label, false, INTERNAL_MODE_BACK)
	_label.text = text
	_label.visible = true
	_speech_left = speech_time
	_place_label()
	set_process(true)


func _on_state_entered(state: StringName) -> void:
	if follows_states and _has(state):
		player.play(state)


func _has(animation: StringName) -> bool:
	if not is_instance_valid(player):
		return false
	if player is AnimationPlayer:
		return player.has_animation(animation)
	var frames: SpriteFrames = player.get(&"sprite_frames")
	return frames != null and frames.has_animation(animation)


func _stop(animation: String) -> void:
	if is_playing(animation):
		player.stop()


func _flat_label() -> Node:
	var label := Label.new()
	label.add_theme_constant_override(&"outline_size", 6)
	label.add_theme_color_override(&"font_outline_color", Color.BLACK)
	label.z_index = 1
	return label


func _standing_label() -> Node:
	var label := Label3D.new()
	label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	return label


func _place_label() -> void:
	if _label is Label:
		_label.reset_size()
		var above: Vector2 = _point_of(_here() + Vector3.FORWARD * 0.5)
		_label.position = above - _label.size * Vector2(0.5, 1.0)
	else:
		_label.position = _point_of(_here() + Vector3.UP * 2.0)
