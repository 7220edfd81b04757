#nullable enable

using System;

namespace Ethogram
{
    /// <summary>Tells two runs of an action apart. It is the same after a restore.</summary>
    public readonly struct Handle : IEquatable<Handle>
    {
        public Handle(ulong id) => Id = id;

        public ulong Id { get; }

        public static bool operator ==(Handle left, Handle right) => left.Id == right.Id;
        public static bool operator !=(Handle left, Handle right) => left.Id != right.Id;
        public bool Equals(Handle other) => this == other;
        public override bool Equals(object? obj) => obj is Handle other && this == other;
        public override int GetHashCode() => Id.GetHashCode();
        public override string ToString() => $"handle {Id}";
    }
}
