#nullable enable

using System;
using System.Collections.Generic;

namespace Ethogram
{
    /// <summary>A game model. A host knows a sensor, an action and an output by its place in these lists.</summary>
    public sealed class ModelDescription
    {
        public ModelDescription(
            ChoiceDescription[] choices, SensorDescription[] sensors, ActionDescription[] actions, EventDescription[] events)
        {
            Choices = choices;
            Sensors = sensors;
            Actions = actions;
            Events = events;
        }

        public IReadOnlyList<ChoiceDescription> Choices { get; }
        public IReadOnlyList<SensorDescription> Sensors { get; }
        public IReadOnlyList<ActionDescription> Actions { get; }
        public IReadOnlyList<EventDescription> Events { get; }
    }

    /// <summary>A named part of a game model.</summary>
    public abstract class EntryDescription
    {
        private protected EntryDescription(string name) => Name = name;

        public string Name { get; }

        /// <summary>In an export, whether the game must offer it.</summary>
        public bool IsNeeded { get; internal set; }
    }

    /// <summary>A parameter of a sensor or action, an output of an action, or a field of an event.</summary>
    public sealed class ParameterDescription : EntryDescription
    {
        public ParameterDescription(string name, DataType type) : base(name) => Type = type;

        public DataType Type { get; }
    }

    public sealed class SensorDescription : EntryDescription
    {
        public SensorDescription(string name, DataType type, params ParameterDescription[] parameters) : base(name)
        {
            Type = type;
            Parameters = parameters;
        }

        public DataType Type { get; }
        public IReadOnlyList<ParameterDescription> Parameters { get; }

        /// <summary>In an export, whether the game must report its changes to a crowd.</summary>
        public bool IsReported { get; internal set; }
    }

    public sealed class ActionDescription : EntryDescription
    {
        public ActionDescription(
            string name, bool isLasting, ParameterDescription[]? parameters = null, ParameterDescription[]? outputs = null)
            : base(name)
        {
            IsLasting = isLasting;
            Parameters = parameters ?? Array.Empty<ParameterDescription>();
            Outputs = outputs ?? Array.Empty<ParameterDescription>();
        }

        public bool IsLasting { get; }
        public IReadOnlyList<ParameterDescription> Parameters { get; }
        public IReadOnlyList<ParameterDescription> Outputs { get; }

        /// <summary>In an export, whether the game must report its end to a crowd.</summary>
        public bool IsReported { get; internal set; }
    }

    public sealed class EventDescription : EntryDescription
    {
        public EventDescription(string name, params ParameterDescription[] fields) : base(name) => Fields = fields;

        public IReadOnlyList<ParameterDescription> Fields { get; }

        /// <summary>In an export, whether it is the project's own, which a game need only pass on.</summary>
        public bool IsOwn { get; internal set; }
    }
}
