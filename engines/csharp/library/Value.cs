#nullable enable

using System;
using System.Globalization;
using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>The type of a value.</summary>
    public enum ValueKind
    {
        /// <summary>That of a thing where there is none. Nothing is declared with it.</summary>
        Nothing,
        YesNo,
        Whole,
        Number,
        Choice,
        Text,
        Thing,
        Position,
        /// <summary>That of a sensor that lists things. No value has it.</summary>
        Things,
    }

    /// <summary>What a sensor answers, or an argument, a field or a variable holds. The default is nothing.</summary>
    /// <remarks>To read one as another type throws <see cref="InvalidCastException"/>.</remarks>
    public readonly struct Value : IEquatable<Value>
    {
        // It never holds a pointer, since a text outlives the library's copy.
        private readonly NativeValue plain;
        private readonly string? text;

        private Value(ValueKind kind, NativeData data, string? text = null)
        {
            plain.Kind = kind;
            plain.Data = data;
            this.text = text;
        }

        public ValueKind Kind => plain.Kind;

        public static implicit operator Value(bool yes) => new(ValueKind.YesNo, new() { Whole = yes ? 1 : 0 });
        public static implicit operator Value(int whole) => new(ValueKind.Whole, new() { Whole = whole });
        public static implicit operator Value(float number) => new(ValueKind.Number, new() { Number = number });
        public static implicit operator Value(Position place) => new(ValueKind.Position, new() { Position = place });
        public static implicit operator Value(Thing thing) => new(ValueKind.Thing, new() { Thing = thing.Id });
        public static implicit operator Value(Thing? thing) => thing is Thing some ? some : default(Value);

        /// <summary>An agent takes only the texts that its behaviour has.</summary>
        public static implicit operator Value(string text) => new(ValueKind.Text, default, text ?? "");

        /// <summary>An option, by its place in its choice.</summary>
        public static Value Choice(int option) => new(ValueKind.Choice, new() { Whole = option });

        public bool AsYesNo() => Kind == ValueKind.YesNo ? plain.Data.Whole != 0 : throw IsNot(ValueKind.YesNo);
        public int AsWhole() => Kind == ValueKind.Whole ? plain.Data.Whole : throw IsNot(ValueKind.Whole);
        public int AsChoice() => Kind == ValueKind.Choice ? plain.Data.Whole : throw IsNot(ValueKind.Choice);
        public string AsText() => text ?? throw IsNot(ValueKind.Text);
        public Position AsPosition() => Kind == ValueKind.Position ? plain.Data.Position : throw IsNot(ValueKind.Position);

        public float AsNumber() => Kind switch
        {
            ValueKind.Number => plain.Data.Number,
            ValueKind.Whole => plain.Data.Whole,
            _ => throw IsNot(ValueKind.Number),
        };

        public Thing? AsThing() => Kind switch
        {
            ValueKind.Thing => new Thing(plain.Data.Thing),
            ValueKind.Nothing => null,
            _ => throw IsNot(ValueKind.Thing),
        };

        public static bool operator ==(Value left, Value right) => left.Equals(right);
        public static bool operator !=(Value left, Value right) => !left.Equals(right);
        public override bool Equals(object? obj) => obj is Value other && Equals(other);

        public bool Equals(Value other) => Kind == other.Kind && Kind switch
        {
            ValueKind.Nothing => true,
            ValueKind.YesNo => AsYesNo() == other.AsYesNo(),
            ValueKind.Number => AsNumber().Equals(other.AsNumber()),
            ValueKind.Text => text == other.text,
            ValueKind.Thing => plain.Data.Thing == other.plain.Data.Thing,
            ValueKind.Position => AsPosition() == other.AsPosition(),
            _ => plain.Data.Whole == other.plain.Data.Whole,
        };

        public override int GetHashCode() => Kind switch
        {
            ValueKind.Nothing => 0,
            ValueKind.YesNo => AsYesNo().GetHashCode(),
            ValueKind.Number => AsNumber().GetHashCode(),
            ValueKind.Text => AsText().GetHashCode(StringComparison.Ordinal),
            ValueKind.Position => AsPosition().GetHashCode(),
            _ => plain.Data.Whole,
        };

        public override string ToString() => Kind switch
        {
            ValueKind.YesNo => AsYesNo() ? "yes" : "no",
            ValueKind.Whole => AsWhole().ToString(CultureInfo.InvariantCulture),
            ValueKind.Number => AsNumber().ToString(CultureInfo.InvariantCulture),
            ValueKind.Choice => $"option {AsChoice()}",
            ValueKind.Text => AsText(),
            ValueKind.Thing => new Thing(plain.Data.Thing).ToString(),
            ValueKind.Position => AsPosition().ToString(),
            _ => "nothing",
        };

        internal static unsafe Value Of(NativeValue* native) => native->Kind == ValueKind.Text
            ? Texts.Shared(native->Data.Text)
            : new Value(native->Kind, native->Data);

        /// <summary>For where no text is allowed. The library refuses one by its kind alone.</summary>
        internal NativeValue Plain => plain;

        internal unsafe NativeValue ToNative(Arena arena)
        {
            NativeValue native = plain;
            if (text != null) native.Data.Text = arena.Text(text);
            return native;
        }

        private InvalidCastException IsNot(ValueKind wanted) => new($"The value is {Kind}, and not {wanted}.");
    }
}
