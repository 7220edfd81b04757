#nullable enable

using System.Collections.Generic;

namespace Ethogram
{
    /// <summary>The declared type of a sensor, a parameter or a variable.</summary>
    public sealed class DataType
    {
        public DataType(ValueKind kind) => Kind = kind;

        public DataType(ChoiceDescription choice)
        {
            Kind = ValueKind.Choice;
            Choice = choice;
        }

        public ValueKind Kind { get; }
        public ChoiceDescription? Choice { get; }

        public override string ToString() => Kind switch
        {
            ValueKind.YesNo => "yes or no",
            ValueKind.Whole => "a whole number",
            ValueKind.Number => "a number",
            ValueKind.Choice => $"a choice of “{Choice?.Name}”",
            ValueKind.Text => "a text",
            ValueKind.Thing => "a thing",
            ValueKind.Position => "a position",
            ValueKind.Things => "a list of things",
            _ => "nothing",
        };

        internal bool IsSameAs(DataType other) => Kind == other.Kind && Choice?.Name == other.Choice?.Name;
    }

    /// <summary>A named list of options.</summary>
    public sealed class ChoiceDescription
    {
        public ChoiceDescription(string name, params string[] options)
        {
            Name = name;
            Options = options;
        }

        public string Name { get; }
        public IReadOnlyList<string> Options { get; }
    }
}
