extends SceneTree
## Times whole frames of each kind of guard in turn. Every round has the same frames, and each counts at its quickest.

const Drawn := preload("drawn.gd")
const World := preload("world.gd")
const ROUNDS := 7
const WARM_UP := 50
const FRAMES := 1500
const QUICK_FRAMES := 300
const KINDS := {
	"No deciding": [preload("body.gd"), false],
	"By hand": [preload("by_hand.gd"), false],
	"Drawn, awake": [Drawn, false],
	"Drawn, sleeping": [Drawn, true],
}


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	# The tests only see that all kinds begin the same number of actions.
	var is_quick := OS.get_cmdline_user_args().has("--quick")
	var least := {}
	var actions := {}
	for kind: String in KINDS:
		least[kind] = range(QUICK_FRAMES if is_quick else FRAMES).map(func(_frame: int) -> float: return INF)
	for _round in 1 if is_quick else ROUNDS:
		for kind: String in KINDS:
			actions[kind] = await _time(World.new(KINDS[kind][0], KINDS[kind][1]), least[kind])

	var times := {}
	for kind: String in KINDS:
		times[kind] = least[kind].reduce(func(sum: float, time: float) -> float: return sum + time) / least[kind].size()
	print("Guards            µs a frame   Ratio   Less the frame's own   Actions")
	var idle: float = times["No deciding"]
	for kind: String in KINDS:
		var ratio: float = times[kind] / times["By hand"]
		var net: float = (times[kind] - idle) / (times["By hand"] - idle)
		print("%-17s %10.1f %7.2f %22.2f %9d" % [kind, times[kind], ratio, net, actions[kind]])
	var is_alike: bool = (
		actions["By hand"] == actions["Drawn, awake"] and actions["By hand"] == actions["Drawn, sleeping"]
	)
	quit(0 if is_alike else 1)


## Lowers each frame's least time, and answers how many actions were begun.
func _time(world: World, least: Array) -> int:
	await process_frame
	root.add_child(world)
	for _frame in WARM_UP:
		await process_frame
	for frame in least.size():
		var start := Time.get_ticks_usec()
		await process_frame
		least[frame] = minf(least[frame], Time.get_ticks_usec() - start)
	var begun: int = world.guards.reduce(func(sum: int, guard: Node) -> int: return sum + guard._begun, 0)
	world.free()
	return begun
