@tool
extends NavigationRegion2D
## The building: its picture, its walls and its navigation mesh, all from one plan.

const TILE := 40.0
const PLAN: Array[String] = [
	"##########################",
	"#.......#..........#.....#",
	"#.......#..........#.....#",
	"#..##......##..##........#",
	"#..##......##..##........#",
	"#.......#..........#.....#",
	"#.......#..........###..##",
	"###..#####..####..##.....#",
	"#........................#",
	"#..............##....##..#",
	"#..#.......##..##....##..#",
	"#..#.......##............#",
	"#..#.......##............#",
	"#........................#",
	"##########################",
]
const FLOOR := Color("1f232c")
const WALL := Color("49536a")
## A little more than a body's, so that paths keep off corners.
const CLEARANCE := 15.0


func _ready() -> void:
	if Engine.is_editor_hint():
		return
	var walls := StaticBody2D.new()
	var geometry := NavigationMeshSourceGeometryData2D.new()
	geometry.add_traversable_outline(_corners(_bounds()))
	for wall in _walls():
		var shape := CollisionPolygon2D.new()
		shape.polygon = _corners(wall)
		walls.add_child(shape)
		geometry.add_obstruction_outline(shape.polygon)
	add_child(walls)
	var mesh := NavigationPolygon.new()
	mesh.agent_radius = CLEARANCE
	NavigationServer2D.bake_from_source_geometry_data(mesh, geometry)
	navigation_polygon = mesh


func _draw() -> void:
	draw_rect(_bounds(), FLOOR)
	for wall in _walls():
		draw_rect(wall, WALL)


func _bounds() -> Rect2:
	return Rect2(Vector2.ZERO, Vector2(PLAN[0].length(), PLAN.size()) * TILE)


## One for each run of wall in a row.
func _walls() -> Array[Rect2]:
	var walls: Array[Rect2] = []
	var runs := RegEx.create_from_string("#+")
	for row in PLAN.size():
		for run in runs.search_all(PLAN[row]):
			walls.append(Rect2(Vector2(run.get_start(), row) * TILE, Vector2(run.get_string().length(), 1) * TILE))
	return walls


func _corners(box: Rect2) -> PackedVector2Array:
	return [box.position, Vector2(box.end.x, box.position.y), box.end, Vector2(box.position.x, box.end.y)]
