#nullable enable

using System;

namespace Ethogram
{
    /// <summary>A variable or a parameter, as a typed interface knows it.</summary>
    public abstract class Variable
    {
        private protected Variable(string name, DataType type)
        {
            Name = name;
            Type = type;
        }

        public string Name { get; }
        public DataType Type { get; }
    }

    /// <inheritdoc/>
    public sealed class Variable<T> : Variable
    {
        public Variable(string name, DataType type, Func<Value, T> read, Func<T, Value> write) : base(name, type)
        {
            Read = read;
            Write = write;
        }

        internal Func<Value, T> Read { get; }
        internal Func<T, Value> Write { get; }
    }
}
