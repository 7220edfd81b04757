extends Node2D
## The rules: bring the gold to the gate, and let no guard touch you.

## In pixels, from middle to middle.
const TOUCH := 38.0

@onready var _thief: Node2D = $Thief
@onready var _gold: Node2D = $Gold
@onready var _gate: Node2D = $Gate
@onready var _message: Label = $Message


func _physics_process(_delta: float) -> void:
	if get_tree().paused:
		if Input.is_action_just_pressed(&"ui_accept"):
			get_tree().paused = false
			get_tree().reload_current_scene()
	elif get_tree().get_nodes_in_group(&"Guard").any(_touches):
		_end("Caught!")
	elif _gold.get_parent() == _thief and _touches(_gate):
		_end("You got away with the gold!")
	elif _gold.get_parent() != _thief and _touches(_gold):
		_gold.reparent(_thief)
		_gold.position = Vector2(12, -12)
		_message.text = "Now back to the green gate."


func _touches(other: Node2D) -> bool:
	return other.global_position.distance_to(_thief.global_position) <= TOUCH


func _end(outcome: String) -> void:
	_message.text = outcome + " Press Space to play again."
	get_tree().paused = true
