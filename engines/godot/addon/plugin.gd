@tool
extends EditorPlugin
## Imports exports, keeps agents' warnings current, and writes game models.

const Importer := preload("importer.gd")
const MENU_ITEM := "Write Ethogram Game Model from Script…"

var _importer: Importer


func _enter_tree() -> void:
	_importer = Importer.new()
	add_import_plugin(_importer)
	add_tool_menu_item(MENU_ITEM, _ask_for_model_path)
	resource_saved.connect(_update_warnings.unbind(1), CONNECT_DEFERRED)
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(_update_warnings)


func _exit_tree() -> void:
	EditorInterface.get_resource_filesystem().filesystem_changed.disconnect(_update_warnings)
	resource_saved.disconnect(_update_warnings.unbind(1))
	remove_tool_menu_item(MENU_ITEM)
	remove_import_plugin(_importer)
	_importer = null


## An agent is not told when a script that it relies on is edited.
func _update_warnings() -> void:
	var scene := EditorInterface.get_edited_scene_root()
	if scene != null:
		scene.propagate_call(&"update_configuration_warnings")


func _ask_for_model_path() -> void:
	var script := EditorInterface.get_script_editor().get_current_script()
	if script == null:
		_tell("Open the script that has the sensors and actions, and then choose this again.")
		return
	var dialog := EditorFileDialog.new()
	dialog.title = "Write the Game Model of %s" % script.resource_path.get_file()
	dialog.file_mode = EditorFileDialog.FILE_MODE_SAVE_FILE
	dialog.access = EditorFileDialog.ACCESS_FILESYSTEM
	dialog.add_filter("*.json", "Game model")
	dialog.current_path = ProjectSettings.globalize_path(script.resource_path.get_basename() + ".model.json")
	dialog.file_selected.connect(_write_model.bind(script))
	dialog.file_selected.connect(dialog.queue_free.unbind(1))
	dialog.canceled.connect(dialog.queue_free)
	EditorInterface.get_base_control().add_child(dialog)
	dialog.popup_file_dialog()


func _write_model(path: String, script: Script) -> void:
	var problems := EthogramGameModel.write([script], path)
	if problems.is_empty():
		EditorInterface.get_editor_toaster().push_toast("Wrote the game model to %s." % path)
	else:
		_tell.call_deferred("Nothing was written.\n" + "\n".join(problems))


func _tell(text: String) -> void:
	var dialog := AcceptDialog.new()
	dialog.title = "Ethogram"
	dialog.dialog_text = text
	dialog.confirmed.connect(dialog.queue_free)
	dialog.canceled.connect(dialog.queue_free)
	EditorInterface.popup_dialog_centered(dialog)
