extends CharacterBody2D
## The player.

const Level := preload("level.gd")
const SPEED := 150.0
## In tiles.
const KNOCK_LOUDNESS := 9.0
const RING_TIME := 0.5

var _since_knock := INF


func _physics_process(delta: float) -> void:
	velocity = Input.get_vector(&"ui_left", &"ui_right", &"ui_up", &"ui_down") * SPEED
	move_and_slide()
	_since_knock += delta
	if Input.is_action_just_pressed(&"ui_accept"):
		knock()
	queue_redraw()


func _draw() -> void:
	if _since_knock < RING_TIME:
		var spread := _since_knock / RING_TIME
		draw_circle(
			Vector2.ZERO, spread * KNOCK_LOUDNESS * Level.TILE, Color(1, 1, 1, 0.5 * (1.0 - spread)), false, 2.0, true
		)


func knock() -> void:
	_since_knock = 0.0
	EthogramHearing.broadcast(self, KNOCK_LOUDNESS)
