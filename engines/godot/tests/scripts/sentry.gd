extends Node2D
## The game's side of pen.ethogram.json. It notes all that is done to it.

## Someone has seen an enemy there.
signal alarm(place: Vector2)
signal cover_found(spot: Node)

## Not in the order of the game model, nor counted from 0.
enum Gait { RUN = 5, CREEP = 9 }

const GAME_MODEL := {
	"health": {"reported": true, "range": [0, 100]},
	"usual_gait": {"name": "Usual gait"},
	"go_to": {"name": "Go to"},
	"rest": {"reported": true},
	"find_cover": {"outputs": [{"name": "spot", "type": "thing"}]},
	"cover_found": false,
	"agent": false,
	"done": false,
	"states": false,
	"resting": false,
	"on_shout": false,
}

## How much fight
## is left in it.
@export var health := 100.0
var enemy: Node
var friends: Array[Node] = []
var usual_gait := Gait.RUN

var agent := EthogramAgent.new()
var done: Array[String] = []
var states: Array[String] = []
var resting: EthogramAction
var on_shout: Callable


func _init() -> void:
	agent.state_entered.connect(func(state: StringName) -> void: states.append(state))


func go_to(action: EthogramAction, place: Vector2, gait: Gait) -> bool:
	done.append("%s to %s at %s" % ["resume" if action.is_resumed else "go", place, Gait.find_key(gait)])
	action.stopped.connect(func() -> void: done.append("stop going"))
	while action.is_running and position != place:
		position = position.move_toward(place, 50.0 * await action.ticked)
	return true


func rest(action: EthogramAction) -> void:
	done.append("rest")
	resting = action
	action.keep_running()
	action.stopped.connect(func() -> void: done.append("stop resting"))


func shout(words: String) -> void:
	done.append(words)
	if on_shout.is_valid():
		on_shout.call()


func find_cover(action: EthogramAction) -> void:
	var spot: Node = await action.until(cover_found)
	done.append("found cover" if action.is_running else "gave up")
	action.set_output("spot", spot)
