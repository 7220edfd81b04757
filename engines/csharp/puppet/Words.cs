#nullable enable

using System;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Ethogram.Tracing
{
    /// <summary>Values as the bench writes them. engines/tracer/src/words.rs has the table.</summary>
    internal static class Words
    {
        public static T Parse<T>(string digits) => (T)Convert.ChangeType(digits, typeof(T), CultureInfo.InvariantCulture);

        public static string Of(Value value) => value.Kind switch
        {
            ValueKind.YesNo => value.AsYesNo() ? "y1" : "y0",
            ValueKind.Whole => $"w{value.AsWhole()}",
            ValueKind.Number => $"f{Bits(value.AsNumber())}",
            ValueKind.Choice => $"c{value.AsChoice()}",
            ValueKind.Text => $"t{string.Join(',', Encoding.UTF8.GetBytes(value.AsText()))}",
            ValueKind.Thing => $"h{value.AsThing()?.Id}",
            ValueKind.Position => Of(value.AsPosition()),
            _ => "n",
        };

        public static Value ToValue(string word)
        {
            string[] parts = word[1..].Split(',', StringSplitOptions.RemoveEmptyEntries);
            return word[0] switch
            {
                'y' => (Value)(parts[0] == "1"),
                'w' => (Value)Parse<int>(parts[0]),
                'f' => (Value)Number(parts[0]),
                'c' => Value.Choice(Parse<int>(parts[0])),
                't' => (Value)Encoding.UTF8.GetString(parts.Select(Parse<byte>).ToArray()),
                'h' => (Value)new Thing(Parse<ulong>(parts[0])),
                'p' => (Value)new Position(Number(parts[0]), Number(parts[1]), Number(parts[2])),
                _ => default,
            };
        }

        private static string Of(Position place) => $"p{Bits(place.X)},{Bits(place.Y)},{Bits(place.Z)}";

        private static uint Bits(float number) => BitConverter.SingleToUInt32Bits(number);

        private static float Number(string bits) => BitConverter.UInt32BitsToSingle(Parse<uint>(bits));
    }
}
