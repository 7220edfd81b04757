#nullable enable

using System;

namespace Ethogram
{
    /// <summary>Anything in the game, by a number of the game's choosing. Where there may be none, it is nullable.</summary>
    public readonly struct Thing : IEquatable<Thing>
    {
        public Thing(ulong id) => Id = id;

        public ulong Id { get; }

        public static bool operator ==(Thing left, Thing right) => left.Id == right.Id;
        public static bool operator !=(Thing left, Thing right) => left.Id != right.Id;
        public bool Equals(Thing other) => this == other;
        public override bool Equals(object? obj) => obj is Thing other && this == other;
        public override int GetHashCode() => Id.GetHashCode();
        public override string ToString() => $"thing {Id}";
    }
}
