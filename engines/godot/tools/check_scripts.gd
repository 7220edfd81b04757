extends SceneTree
## Compiles every script of a project. Godot's own --check-only takes one at a time.


func _initialize() -> void:
	_load_all("res://")
	quit()


func _load_all(folder: String) -> void:
	for entry in ResourceLoader.list_directory(folder):
		if entry.ends_with("/"):
			_load_all(folder + entry)
		elif entry.ends_with(".gd"):
			load(folder + entry)
