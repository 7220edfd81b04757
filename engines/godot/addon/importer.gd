@tool
extends EditorImportPlugin
## Imports a JSON export as an [EthogramCast].


func _get_importer_name() -> String:
	return "ethogram.cast"


func _get_visible_name() -> String:
	return "Ethogram Cast"


## Not every JSON file, since a game has others.
func _get_recognized_extensions() -> PackedStringArray:
	return ["behaviour.json", "behavior.json"]


func _get_save_extension() -> String:
	return "res"


func _get_resource_type() -> String:
	return "EthogramCast"


func _get_import_options(_path: String, _preset: int) -> Array[Dictionary]:
	return []


func _import(source: String, target: String, _options: Dictionary, _variants: Array, _files: Array) -> Error:
	var cast := EthogramCast.new()
	var refusal := cast.parse(FileAccess.get_file_as_string(source))
	if not refusal.is_empty():
		push_error("%s was not imported. %s" % [source, refusal])
		return ERR_PARSE_ERROR
	cast.source_path = source
	return ResourceSaver.save(cast, "%s.%s" % [target, _get_save_extension()])
