extends SceneTree
## Runs each test_ method of each suite. An error that a test did not expect fails it.

const Suite := preload("suite.gd")


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	var errors := Errors.new()
	OS.add_logger(errors)
	var passed := 0
	var failed := 0
	for file in ResourceLoader.list_directory("res://suites"):
		var script: GDScript = load("res://suites/" + file)
		if not script.can_instantiate():
			failed += 1
		for method in script.get_script_method_list():
			if not method.name.begins_with("test_"):
				continue
			var suite: Suite = script.new()
			suite.errors = errors.messages
			root.add_child(suite)
			await suite.call(method.name)
			var failures := suite.failures
			if suite.checks == 0:
				failures.append("It checked nothing.")
			suite.free()
			failures.append_array(errors.messages)
			errors.messages.clear()
			print("%s %s: %s" % ["ok    " if failures.is_empty() else "FAILED", file, method.name])
			for failure in failures:
				print("       " + failure)
			passed += int(failures.is_empty())
			failed += int(not failures.is_empty())
	OS.remove_logger(errors)
	print("godot: %d passed, %d failed" % [passed, failed])
	quit(0 if failed == 0 and passed > 0 else 1)


class Errors:
	extends Logger

	var messages: Array[String] = []

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_notify: bool,
		_type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		messages.append(code + rationale)
