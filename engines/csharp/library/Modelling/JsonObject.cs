#nullable enable

using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Ethogram.Modelling
{
    /// <summary>Just enough JSON to write a game model. Keys keep their order.</summary>
    internal sealed class JsonObject : IEnumerable<KeyValuePair<string, object>>
    {
        private readonly List<KeyValuePair<string, object>> entries = new();

        public object? this[string key] => entries.Find(entry => entry.Key == key).Value;

        /// <summary>Leaves out null, false and an empty list, which are the file's defaults.</summary>
        public void Add(string key, object? value)
        {
            if (value is not (null or false or ICollection { Count: 0 })) entries.Add(new(key, value));
        }

        public IEnumerator<KeyValuePair<string, object>> GetEnumerator() => entries.GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>With a line for each key, and for each item of a list.</summary>
        public string ToDocument()
        {
            static string Spread(object value) => value is IList list
                ? $"[\n    {string.Join(",\n    ", list.Cast<object>().Select(Write))}\n  ]"
                : Write(value);

            return $"{{\n{string.Join(",\n", entries.Select(entry => $"  {Write(entry.Key)}: {Spread(entry.Value)}"))}\n}}\n";
        }

        private static string Write(object value) => value switch
        {
            true => "true",
            double number => number.ToString("R", CultureInfo.InvariantCulture),
            string text => $"\"{string.Concat(text.Select(Escape))}\"",
            JsonObject inner => $"{{{string.Join(", ", inner.Select(entry => $"{Write(entry.Key)}: {Write(entry.Value)}"))}}}",
            IList list => $"[{string.Join(", ", list.Cast<object>().Select(Write))}]",
            _ => throw new ArgumentException("It has no form in a game model file.", nameof(value)),
        };

        private static string Escape(char letter) => letter switch
        {
            '"' or '\\' => $"\\{letter}",
            < ' ' => $"\\u{(int)letter:x4}",
            _ => letter.ToString(),
        };
    }
}
