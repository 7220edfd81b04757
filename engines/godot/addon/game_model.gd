@tool
class_name EthogramGameModel
extends RefCounted
## Writes Ethogram's game model file from scripts, so that sensors, actions and events are declared once.

const _FORMAT := "ethogram-game-model"
const _VERSION := 2
const _TYPES := {
	TYPE_BOOL: "yes_no",
	TYPE_INT: "whole",
	TYPE_FLOAT: "number",
	TYPE_STRING: "text",
	TYPE_STRING_NAME: "text",
	TYPE_VECTOR2: "position",
	TYPE_VECTOR3: "position",
	TYPE_OBJECT: "thing",
	TYPE_ARRAY: "things",
}

var _model := {
	"format": _FORMAT, "version": _VERSION, "name": "", "choices": [], "sensors": [], "actions": [], "events": []
}
var _problems := PackedStringArray()


## Answers with a sentence for each problem, and writes nothing if there is any. It replaces only a game model, of which
## it keeps the name, the descriptors, and the choices that no member uses.
static func write(scripts: Array[Script], path: String) -> PackedStringArray:
	var writer := EthogramGameModel.new()
	for script in scripts:
		writer.add_script(script)
	return writer.save(path)


## Where two scripts have one name, the first has it, as in an agent.
func add_script(script: Script) -> void:
	var helps := _helps_in(script)
	for member: Dictionary in EthogramReflection.members_of(script):
		var entry := _entry_of(member, helps.get(member.identifier, ""))
		if _named(member.list, entry.name).is_empty():
			_model[member.list].append(entry)


func save(path: String) -> PackedStringArray:
	_model.name = path.get_file().get_slice(".", 0).capitalize()
	if FileAccess.file_exists(path):
		_keep_from(path)
	if not _problems.is_empty():
		return _problems
	var file := FileAccess.open(path, FileAccess.WRITE)
	if file == null or not file.store_string(JSON.stringify(_model, "  ", false, true) + "\n"):
		return ["%s could not be written." % path]
	return []


func _keep_from(path: String) -> void:
	var json := JSON.new()
	var is_read := json.parse(FileAccess.get_file_as_string(path)) == OK and json.data is Dictionary
	if not is_read or str(json.data.get("format")) != _FORMAT:
		_problems.append("%s is not a game model, so it has been left as it is." % path)
		return
	for key: String in ["name", "descriptors"]:
		if json.data.has(key):
			_model[key] = json.data[key]
	# A designer's variables can be of a choice that no script mentions.
	var choices: Variant = json.data.get("choices")
	for choice: Variant in choices if choices is Array else []:
		if choice is Dictionary and _named("choices", str(choice.get("name"))).is_empty():
			_model.choices.append(choice)


func _entry_of(member: Dictionary, help: String) -> Dictionary:
	var identifier: String = member.identifier
	var notes: Dictionary = member.notes.duplicate(true)
	var entry := {"name": identifier}
	if member.list == "sensors":
		entry.type = _type_of(member.answer, notes, identifier)
	elif member.list == "actions":
		entry.lasting = member.takes_action
		entry.can_fail = not member.answer.is_void

	var key := "fields" if member.list == "events" else "parameters"
	var noted: Array = notes.get(key, [])
	var parameters := []
	for declared: Dictionary in member.parameters:
		var own: Dictionary = noted[parameters.size()] if parameters.size() < noted.size() else {}
		var where := "%s, in %s," % [declared.name, identifier]
		parameters.append({"name": declared.name, "type": _type_of(declared, own, where)}.merged(own, true))
	notes.erase(key)
	if not parameters.is_empty():
		entry[key] = parameters

	for output: Dictionary in notes.get("outputs", []):
		if output.get("type") is Dictionary and output.type.has("options"):
			output.type = _choice(output.type.choice, output.type.options)
	if not help.is_empty():
		entry.help = help
	return entry.merged(notes, true)


func _type_of(declared: Dictionary, notes: Dictionary, where: String) -> Variant:
	if notes.has("type"):
		return notes.type
	if declared.has("choice"):
		return _choice(declared.choice.name, declared.choice.options)
	if not _TYPES.has(declared.type):
		var remedy := "Give it one, begin its name with _, or note it as false in GAME_MODEL."
		_problems.append("%s has no type that a behaviour can use. %s" % [where, remedy])
	return _TYPES.get(declared.type)


func _choice(name: String, options: Array) -> Dictionary:
	var known := _named("choices", name)
	if known.is_empty():
		_model.choices.append({"name": name, "options": options})
	elif known.options != options:
		_problems.append("Two enums that differ are called %s. Rename one." % name)
	return {"choice": name}


func _named(list: String, name: String) -> Dictionary:
	for entry: Dictionary in _model[list]:
		if entry.name == name:
			return entry
	return {}


## The documentation comment above each member. Reflection does not give them.
static func _helps_in(script: Script) -> Dictionary[String, String]:
	var helps: Dictionary[String, String] = {}
	if script.get_base_script() != null:
		helps = _helps_in(script.get_base_script())
	var declaration := RegEx.create_from_string(
		r"^(?:@\w+(?:\(.*?\))?\s+)*(?:static\s+)?(?:var|func|signal)\s+([^\s(:=]+)"
	)
	var lines := PackedStringArray()
	for line in script.source_code.split("\n"):
		var found := declaration.search(line)
		if found != null and not lines.is_empty():
			helps[found.get_string(1)] = " ".join(lines)
		if line.begins_with("##"):
			lines.append(line.trim_prefix("##").strip_edges())
		elif found != null or not line.begins_with("@"):
			lines.clear()
	return helps
