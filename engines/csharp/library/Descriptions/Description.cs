#nullable enable

using System.Collections.Generic;
using System.Linq;

namespace Ethogram
{
    /// <summary>All that an export holds and needs.</summary>
    public sealed class Description
    {
        internal Description(string game, ModelDescription model, BehaviourDescription[] behaviours)
        {
            Game = game;
            Model = model;
            Behaviours = behaviours;
        }

        /// <summary>The name of the game model.</summary>
        public string Game { get; }

        /// <summary>Of a bound cast, it has the offer's numbers.</summary>
        public ModelDescription Model { get; }

        /// <summary>The project's main one is first.</summary>
        public IReadOnlyList<BehaviourDescription> Behaviours { get; }

        /// <summary>A blank name is that of the first.</summary>
        public BehaviourDescription? Behaviour(string name) =>
            name.Length == 0 ? Behaviours[0] : Behaviours.FirstOrDefault(behaviour => behaviour.Name == name);
    }

    public sealed class BehaviourDescription
    {
        internal BehaviourDescription(string name, string[] variants, VariableDescription[] variables, bool hasTeam)
        {
            Name = name;
            Variants = variants;
            Variables = variables;
            HasTeam = hasTeam;
        }

        public string Name { get; }
        public IReadOnlyList<string> Variants { get; }

        /// <summary>Its own, with its parameters, and then those that all behaviours share.</summary>
        public IReadOnlyList<VariableDescription> Variables { get; }

        public bool HasTeam { get; }

        public VariableDescription? Variable(string name) => Variables.FirstOrDefault(variable => variable.Name == name);
    }

    public sealed class VariableDescription
    {
        internal VariableDescription(string name, DataType type)
        {
            Name = name;
            Type = type;
        }

        public string Name { get; }
        public DataType Type { get; }

        /// <summary>What it starts as, with no variant.</summary>
        public Value Initial { get; internal set; }

        /// <summary>It is infinite if there is no range.</summary>
        public double Minimum { get; internal set; }

        /// <inheritdoc cref="Minimum"/>
        public double Maximum { get; internal set; }

        public bool IsParameter { get; internal set; }
        public bool IsPerThing { get; internal set; }
    }
}
