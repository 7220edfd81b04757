#nullable enable

using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;

namespace Ethogram.Modelling
{
    /// <summary>Reads the types, ranges and defaults of a game model's values, and gathers its choices.</summary>
    internal sealed class ValueReader
    {
        private static readonly Dictionary<Type, string> Plain = new()
        {
            [typeof(bool)] = "yes_no",
            [typeof(int)] = "whole",
            [typeof(float)] = "number",
            [typeof(string)] = "text",
            [typeof(Thing)] = "thing",
            [typeof(Thing?)] = "thing",
            [typeof(Position)] = "position",
        };

        private readonly HashSet<Type> enums = new();
        private readonly Problems problems;

        public ValueReader(Problems problems) => this.problems = problems;

        public List<JsonObject> Choices { get; } = new();

        public List<JsonObject> Parameters(string owner, IEnumerable<ParameterInfo> taken)
        {
            var parameters = new List<JsonObject>();
            foreach (ParameterInfo parameter in taken)
            {
                var entry = new JsonObject { { "name", ModelReader.SnakeCase(parameter.Name ?? "") } };
                string place = $"{parameter.Name} in {owner}";
                Describe(entry, place, parameter.ParameterType, parameter.GetCustomAttribute<MeasureAttribute>(), true);
                if (parameter.HasDefaultValue) entry.Add("default", Formula(place, parameter));
                parameters.Add(entry);
            }
            problems.RequireFew(owner, "parameters", parameters);
            problems.RequireDistinct(owner, "parameter", parameters);
            return parameters;
        }

        /// <summary>An output, or a field of an event.</summary>
        public JsonObject Field(string name, MemberInfo member, Type type)
        {
            var entry = new JsonObject { { "name", name } };
            Describe(entry, member.Name, type, member.GetCustomAttribute<MeasureAttribute>());
            return entry;
        }

        public void Describe(JsonObject entry, string place, Type type, MeasureAttribute? measure, bool canBeText = false)
        {
            if (type.IsEnum) entry.Add("type", Choice(type));
            else if (type == typeof(string) && !canBeText) problems.Add(place, "is a string, which only a parameter can be");
            else if (Plain.TryGetValue(type, out string? name)) entry.Add("type", name);
            else problems.Add(place, $"is {type.Name}. Use bool, int, float, an enum, Thing? or Position");

            if (measure == null) return;
            if (!HoldsAValue(type, measure)) problems.Add(place, "must be a number, with a finite range that holds a value");
            entry.Add("range", new[] { measure.Minimum, measure.Maximum });
            entry.Add("unit", measure.Unit);
        }

        private static bool HoldsAValue(Type type, MeasureAttribute range)
        {
            if (!double.IsFinite(range.Minimum) || !double.IsFinite(range.Maximum)) return false;
            if (type == typeof(float)) return Math.Max(range.Minimum, float.MinValue) <= Math.Min(range.Maximum, float.MaxValue);
            double least = Math.Max(Math.Ceiling(range.Minimum), int.MinValue);
            return type == typeof(int) && least <= Math.Min(range.Maximum, int.MaxValue);
        }

        private JsonObject Choice(Type type)
        {
            if (enums.Add(type))
            {
                string[] options = Enum.GetNames(type);
                if (options.Length == 0) problems.Add(type.Name, "has no options");
                if (type.IsDefined(typeof(FlagsAttribute))) problems.Add(type.Name, "has flags, and a choice is one option");
                Choices.Add(new JsonObject { { "name", type.Name }, { "options", options } });
            }
            return new JsonObject { { "choice", type.Name } };
        }

        /// <summary>A default, as a designer would type it.</summary>
        private string? Formula(string place, ParameterInfo parameter)
        {
            object? value = parameter.DefaultValue;
            if (value != null && parameter.ParameterType.IsEnum)
            {
                if (Enum.GetName(parameter.ParameterType, value) is string option) return Name(option);
                problems.Add(place, "has a default that is none of its options");
            }
            if (value is float number && !float.IsFinite(number)) problems.Add(place, "has a default that is not finite");
            return value switch
            {
                bool yes => yes ? "yes" : "no",
                int whole => whole.ToString(CultureInfo.InvariantCulture),
                float finite => finite.ToString("R", CultureInfo.InvariantCulture),
                string text => $"\"{Regex.Replace(text, @"[\\""]", @"\$0").Replace("\n", @"\n", StringComparison.Ordinal)}\"",
                _ => null,
            };
        }

        // The keywords of expressions are all in lower case.
        private static string Name(string name) => Regex.IsMatch(name, "^[A-Z][A-Za-z0-9_]*$") ? name : $"`{name}`";
    }
}
