extends Polygon2D
## Shows the player what a guard can see. It plays no part in the guard's behaviour.

const RAYS := 40

@export var agent: EthogramAgent
@export var sight: EthogramSight


func _physics_process(_delta: float) -> void:
	var outline := PackedVector2Array([Vector2.ZERO])
	for ray in RAYS + 1:
		var angle := deg_to_rad(sight.angle) * (float(ray) / RAYS - 0.5)
		var end := to_global(Vector2.from_angle(angle) * sight.distance * agent.tile_size)
		var query := PhysicsRayQueryParameters2D.create(global_position, end, sight.wall_mask)
		outline.append(to_local(get_world_2d().direct_space_state.intersect_ray(query).get("position", end)))
	polygon = outline
