#nullable enable

using System;
using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>An event as its name and its fields. A <see cref="Cast"/> makes a packed one of it, and reads one.</summary>
    public unsafe struct OpenEvent
    {
        internal NativeFields Fields;

        /// <summary>Fields that are not added take their defaults.</summary>
        public OpenEvent(string name)
        {
            Name = name;
            Fields = default;
        }

        public string Name { get; }
        public readonly int Count => (int)Fields.Count;

        public readonly Value this[int place]
        {
            get
            {
                if ((uint)place >= (uint)Count) throw new ArgumentOutOfRangeException(nameof(place));
                fixed (NativeValue* first = &Fields.First) return Value.Of(first + place);
            }
        }

        public void Add(Value field)
        {
            if (field.Kind == ValueKind.Text) throw new ArgumentException("No event holds a text.", nameof(field));
            if (Count == NativeFields.Room) throw new InvalidOperationException($"No event has more than {Count} fields.");
            fixed (NativeValue* first = &Fields.First) first[Fields.Count++] = field.Plain;
        }
    }
}
