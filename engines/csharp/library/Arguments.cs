#nullable enable

using System;
using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>Those of a sensor or an action, in their declared order.</summary>
    public readonly unsafe ref struct Arguments
    {
        private readonly NativeValue* values;

        internal Arguments(NativeValue* values, nuint count)
        {
            this.values = values;
            Count = (int)count;
        }

        public int Count { get; }

        public Value this[int place] =>
            (uint)place < (uint)Count ? Value.Of(values + place) : throw new ArgumentOutOfRangeException(nameof(place));
    }
}
