#nullable enable

using System;

namespace Ethogram.Modelling
{
    /// <summary>Marks a class whose members make a game model. <see cref="GameModelFile"/> writes it.</summary>
    [AttributeUsage(AttributeTargets.Class | AttributeTargets.Interface, Inherited = false)]
    public sealed class GameModelAttribute : Attribute
    {
        public GameModelAttribute(string name) => Name = name;

        public string Name { get; }

        /// <summary>Where Unity's menu writes it, from the project's folder.</summary>
        public string? File { get; set; }
    }

    /// <summary>What a sensor, an action and an event have in common.</summary>
    public abstract class EntryAttribute : Attribute
    {
        /// <summary>By default it is the member's name in snake case.</summary>
        public string? Name { get; set; }

        /// <summary>Its earlier names, by which behaviours still find it.</summary>
        public string[]? Formerly { get; set; }

        public string? Category { get; set; }
        public string? Help { get; set; }
    }

    /// <summary>Marks a property, a method that answers, or a method whose last parameter is a <see cref="ThingList"/>.</summary>
    [AttributeUsage(AttributeTargets.Property | AttributeTargets.Method)]
    public sealed class SensorAttribute : EntryAttribute
    {
        /// <summary>Whether the game reports its changes to a crowd.</summary>
        public bool IsReported { get; set; }

        /// <summary>Whether a thing stands for what this gives for it, wherever a position is wanted.</summary>
        public bool Locates { get; set; }
    }

    /// <summary>Marks an instant action, which gives void or bool, or the method that starts a lasting one and gives a status.</summary>
    /// <remarks>A lasting one's name loses its leading “Start”, and a leading <see cref="Handle"/> is no parameter.</remarks>
    [AttributeUsage(AttributeTargets.Method)]
    public sealed class ActionAttribute : EntryAttribute
    {
        public bool CanFail { get; set; }

        /// <summary>Whether the game reports its end to a crowd.</summary>
        public bool IsReported { get; set; }

        /// <summary>What it occupies while it runs, such as “legs”.</summary>
        public string[]? Channels { get; set; }
    }

    /// <summary>Marks a method that gives an output of an action.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    public sealed class OutputAttribute : Attribute
    {
        /// <param name="action">The name of the action's method.</param>
        /// <param name="name">The output's own.</param>
        public OutputAttribute(string action, string name)
        {
            Action = action;
            Name = name;
        }

        public string Action { get; }
        public string Name { get; }
    }

    /// <summary>Marks a nested type whose public fields are those of an event.</summary>
    [AttributeUsage(AttributeTargets.Struct | AttributeTargets.Class)]
    public sealed class EventAttribute : EntryAttribute
    {
    }

    /// <summary>Gives the range and the unit of a number: a sensor, a parameter, an output or a field.</summary>
    [AttributeUsage(AttributeTargets.Property | AttributeTargets.Method | AttributeTargets.Parameter | AttributeTargets.Field)]
    public sealed class MeasureAttribute : Attribute
    {
        public MeasureAttribute(double minimum, double maximum)
        {
            Minimum = minimum;
            Maximum = maximum;
        }

        public double Minimum { get; }
        public double Maximum { get; }
        public string? Unit { get; set; }
    }
}
