extends Node
## The bench as a script sees it, over standard input and output.

var json: String
## The export's first program, with its game model.
var model: Dictionary
## While it is, nothing is said to the bench.
var is_muted := false

var _nodes: Dictionary[int, Node] = {}


func read_export(path: String) -> void:
	json = FileAccess.get_file_as_string(path)
	model = JSON.parse_string(json)
	if model.has("programs"):
		model.merge(model.programs[0], true)


func has_team() -> bool:
	return model.behaviours[0].get("table", {}).get("team") != null


## A script with a method for each sensor and action, as a programmer would write one for this game model.
func write_script() -> GDScript:
	var notes := {}
	var source := "extends EthogramAgent\nvar _bench: Node\n"
	for list: String in ["sensors", "actions"]:
		for entry: Dictionary in model[list]:
			var identifier := "%s_%d" % [list, notes.size()]
			notes[identifier] = {"name": entry.name}
			var count: int = entry.get("parameters", []).size()
			var values := ", ".join(range(count).map(func(index: int) -> String: return "value_%d" % index))
			var passed := "GAME_MODEL.%s.name, [%s]" % [identifier, values]
			if list == "sensors":
				source += "func %s(%s) -> Variant:\n\treturn _bench.sense(%s)\n" % [identifier, values, passed]
			else:
				source += "func %s(action: EthogramAction, %s) -> bool:\n" % [identifier, values]
				source += "\treturn await _bench.act(action, %s)\n" % passed
	var script := GDScript.new()
	script.source_code = source + "const GAME_MODEL = %s\n" % JSON.stringify(notes)
	script.reload()
	return script


func sense(sensor: String, values: Array) -> Variant:
	var place := _place_of("sensors", sensor)
	var declared: Dictionary = model.sensors[place]
	var words := _words_of(declared.get("parameters", []), values)
	if str(declared.type) == "things":
		return Array(_ask("list %d %s" % [place, words], "")).map(value_of)
	return _ask_value("sense %d %s" % [place, words], declared.type)


func act(action: EthogramAction, action_name: String, values: Array) -> bool:
	var declared: Dictionary = model.actions[_place_of("actions", action_name)]
	var subject := func() -> String: return "%d %d" % [_place_of("actions", action_name), action.handle]
	var outputs: Array = declared.get("outputs", [])
	for index in outputs.size():
		var ask := func() -> Variant: return _ask_value("output %s %d" % [subject.call(), index], outputs[index].type)
		action.set_output(outputs[index].name, ask)
	action.stopped.connect(func() -> void: _say("stop " + subject.call()))

	var status := EthogramAgent.RUNNING
	if not action.is_resumed:
		status = int(_ask("start %s %s" % [subject.call(), _words_of(declared.get("parameters", []), values)], "1")[0])
	while status == EthogramAgent.RUNNING and declared.get("lasting", false):
		await action.ticked
		if not action.is_running:
			break
		status = int(_ask("update " + subject.call(), "1")[0])
	return status != EthogramAgent.FAILURE


func tell_of_event(event: StringName, fields: Dictionary) -> void:
	var place := _place_of("events", event)
	_say("send %d %s" % [place, _words_of(model.events[place].get("fields", []), fields.values())])


func fields_of(event: Dictionary, words: PackedStringArray) -> Dictionary:
	var fields := {}
	for index in words.size():
		fields[event.fields[index].name] = value_of(words[index])
	return fields


func node_numbered(number: int) -> Node:
	if not _nodes.has(number):
		_nodes[number] = Node.new()
		EthogramThings.give_number(_nodes[number], number)
		add_child(_nodes[number])
	return _nodes[number]


func hear() -> PackedStringArray:
	return OS.read_string_from_stdin(1 << 16).strip_edges().split(" ", false)


func value_of(word: String) -> Variant:
	var numbers := Array(word.substr(1).split(",", false)).map(_wrapped)
	var value: Variant = null
	match word[0]:
		"y":
			value = numbers[0] == 1
		"w", "c":
			value = numbers[0]
		"f":
			value = _number_of(numbers[0])
		"h":
			value = node_numbered(numbers[0])
		"p":
			value = Vector3(_number_of(numbers[0]), _number_of(numbers[1]), _number_of(numbers[2]))
		"t":
			value = PackedByteArray(numbers).get_string_from_utf8()
	return value


func _word_of(type: Variant, value: Variant) -> String:
	if type is Dictionary:
		return "c%d" % model.choices[int(type.choice)].options.find(String(value))
	var word := "n"
	match type:
		"yes_no":
			word = "y%d" % int(value)
		"whole":
			word = "w%d" % value
		"number":
			word = "f%d" % _bits_of(value)
		"position":
			word = "p%d,%d,%d" % [_bits_of(value.x), _bits_of(value.y), _bits_of(value.z)]
		"text":
			word = "t" + ",".join(Array(value.to_utf8_buffer()).map(str))
		"thing" when value != null:
			word = "h" + String.num_uint64(EthogramThings.get_number(value))
	return word


func _words_of(declared: Array, values: Array) -> String:
	var words := PackedStringArray()
	for index in values.size():
		words.append(_word_of(declared[index].type, values[index]))
	return " ".join(words)


func _place_of(list: String, wanted: String) -> int:
	return model[list].find_custom(func(entry: Dictionary) -> bool: return entry.name == wanted)


func _say(line: String) -> void:
	if not is_muted:
		print("@ " + line)


func _ask(line: String, when_muted: String) -> PackedStringArray:
	_say(line)
	return when_muted.split(" ", false) if is_muted else hear()


func _ask_value(line: String, type: Variant) -> Variant:
	return _blank_of(type) if is_muted else value_of(_ask(line, "")[0])


static func _blank_of(type: Variant) -> Variant:
	return {"yes_no": false, "text": "", "position": Vector3.ZERO, "thing": null}.get(type, 0)


## A thing's number can be past the greatest int.
static func _wrapped(digits: String) -> int:
	return int(digits) if digits.length() < 19 else int(digits.left(-1)) * 10 + int(digits.right(1))


static func _number_of(bits: int) -> float:
	return PackedInt32Array([bits]).to_byte_array().decode_float(0)


static func _bits_of(number: float) -> int:
	return PackedFloat32Array([number]).to_byte_array().decode_u32(0)
