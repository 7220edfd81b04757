#nullable enable

using System;

namespace Ethogram
{
    /// <summary>A place, in the game's own axes and units.</summary>
    public readonly struct Position : IEquatable<Position>
    {
        public Position(float x, float y, float z = 0)
        {
            X = x;
            Y = y;
            Z = z;
        }

        public float X { get; }
        public float Y { get; }
        public float Z { get; }

        public static bool operator ==(Position left, Position right) => left.Equals(right);
        public static bool operator !=(Position left, Position right) => !left.Equals(right);
        public bool Equals(Position other) => X.Equals(other.X) && Y.Equals(other.Y) && Z.Equals(other.Z);
        public override bool Equals(object? obj) => obj is Position other && Equals(other);
        public override int GetHashCode() => HashCode.Combine(X, Y, Z);
        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }
}
