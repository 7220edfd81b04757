#nullable enable

using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;

namespace Ethogram.Modelling
{
    /// <summary>Reads a game model from a class's attributes.</summary>
    internal sealed class ModelReader
    {
        private const BindingFlags Own =
            BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;

        private readonly Problems problems = new();
        private readonly ValueReader values;
        private readonly List<MemberInfo> members = new();

        private ModelReader(Type game)
        {
            values = new ValueReader(problems);
            for (Type? type = game; type != null; type = type.BaseType)
            {
                // Reflection promises no order, and the file should change only when the class does.
                members.InsertRange(0, type.GetMembers(Own).OrderBy(it => it is not PropertyInfo).ThenBy(it => it.MetadataToken));
            }
        }

        public static JsonObject Read(Type game) => new ModelReader(game).Model(game);

        /// <summary>“DistanceToHQ” becomes “distance_to_hq”.</summary>
        public static string SnakeCase(string name) =>
            Regex.Replace(name, @"(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})", "_").ToLowerInvariant();

        private JsonObject Model(Type game)
        {
            string? name = game.GetCustomAttribute<GameModelAttribute>()?.Name;
            if (name == null) problems.Add(game.Name, "has no [GameModel] attribute");
            List<JsonObject> sensors = Each<SensorAttribute>(Sensor);
            List<JsonObject> actions = Each<ActionAttribute>(Action);
            List<JsonObject> events = Each<EventAttribute>(Event);
            foreach ((MemberInfo member, OutputAttribute output) in Marked<OutputAttribute>())
            {
                if (Marked<ActionAttribute>().Any(action => action.Member.Name == output.Action)) continue;
                problems.Add(member.Name, $"is an output of {output.Action}, which is no action");
            }
            problems.RequireDistinct(game.Name, "sensor", sensors);
            problems.RequireDistinct(game.Name, "action", actions);
            problems.RequireDistinct(game.Name, "event", events);
            problems.RequireDistinct(game.Name, "choice", values.Choices);
            problems.ThrowIfAny();
            return new JsonObject
            {
                { "format", GameModelFile.Format },
                { "version", 2.0 },
                { "name", name },
                { "choices", values.Choices },
                { "sensors", sensors },
                { "actions", actions },
                { "events", events },
            };
        }

        private IEnumerable<(MemberInfo Member, T Mark)> Marked<T>() where T : Attribute =>
            members.SelectMany(member => member.GetCustomAttributes<T>(inherit: false).Select(mark => (member, mark)));

        private List<JsonObject> Each<T>(Action<MemberInfo, T, JsonObject> describe) where T : EntryAttribute
        {
            var entries = new List<JsonObject>();
            foreach ((MemberInfo member, T mark) in Marked<T>())
            {
                string name = IsLasting(member) ? Regex.Replace(member.Name, @"^Start(?=\p{Lu})", "") : member.Name;
                var entry = new JsonObject { { "name", mark.Name ?? SnakeCase(name) }, { "formerly", mark.Formerly } };
                describe(member, mark, entry);
                entry.Add("category", mark.Category);
                entry.Add("help", mark.Help);
                entries.Add(entry);
            }
            return entries;
        }

        private static bool IsLasting(MemberInfo member) => (member as MethodInfo)?.ReturnType == typeof(Status);

        private void Sensor(MemberInfo member, SensorAttribute mark, JsonObject entry)
        {
            var property = member as PropertyInfo;
            Type answer = property?.PropertyType ?? ((MethodInfo)member).ReturnType;
            ParameterInfo[] taken = property?.GetIndexParameters() ?? ((MethodInfo)member).GetParameters();
            bool isList = answer == typeof(void) && taken.LastOrDefault()?.ParameterType == typeof(ThingList);
            if (isList) entry.Add("type", "things");
            else values.Describe(entry, member.Name, answer, member.GetCustomAttribute<MeasureAttribute>());

            List<JsonObject> parameters = values.Parameters(member.Name, isList ? taken.SkipLast(1) : taken);
            bool canLocate = entry["type"] is "position" && parameters.Count == 1 && parameters[0]["type"] is "thing";
            if (mark.Locates && !canLocate) problems.Add(member.Name, "locates, so it must take one thing and give a position");
            entry.Add("parameters", parameters);
            entry.Add("locates", mark.Locates);
            entry.Add("reported", mark.IsReported);
        }

        private void Action(MemberInfo member, ActionAttribute mark, JsonObject entry)
        {
            var method = (MethodInfo)member;
            if (!IsLasting(method) && method.ReturnType != typeof(void) && method.ReturnType != typeof(bool))
            {
                problems.Add(member.Name, "must give void, bool or Status");
            }
            var taken = method.GetParameters().SkipWhile(it => it.Position == 0 && it.ParameterType == typeof(Handle));
            List<JsonObject> parameters = values.Parameters(member.Name, taken);
            var outputs = new List<JsonObject>();
            foreach ((MemberInfo giver, OutputAttribute output) in Marked<OutputAttribute>())
            {
                if (output.Action == member.Name) outputs.Add(values.Field(output.Name, giver, ((MethodInfo)giver).ReturnType));
            }
            problems.RequireFew(member.Name, "outputs", outputs);
            problems.RequireDistinct(member.Name, "parameter or output", parameters.Concat(outputs));
            entry.Add("lasting", IsLasting(method));
            entry.Add("can_fail", mark.CanFail);
            entry.Add("reported", mark.IsReported);
            entry.Add("parameters", parameters);
            entry.Add("outputs", outputs);
            entry.Add("channels", mark.Channels);
        }

        private void Event(MemberInfo member, EventAttribute mark, JsonObject entry)
        {
            var declared = ((Type)member).GetFields(BindingFlags.Public | BindingFlags.Instance).OrderBy(it => it.MetadataToken);
            var fields = declared.Select(field => values.Field(SnakeCase(field.Name), field, field.FieldType)).ToList();
            problems.RequireFew(member.Name, "fields", fields);
            problems.RequireDistinct(member.Name, "field", fields);
            entry.Add("fields", fields);
        }
    }
}
