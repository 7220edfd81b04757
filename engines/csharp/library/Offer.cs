#nullable enable

using System.Collections.Generic;
using System.Linq;

namespace Ethogram
{
    /// <summary>What a game offers to behaviours, and the names in them that its code uses.</summary>
    public sealed class Offer
    {
        private readonly ExpectedBehaviour[] behaviours;

        public Offer(ModelDescription model, params ExpectedBehaviour[] behaviours)
        {
            Model = model;
            this.behaviours = behaviours;
        }

        public ModelDescription Model { get; }

        // An export need not hold every behaviour.
        internal IEnumerable<string> MismatchesWith(Description export) => behaviours.SelectMany(expected =>
            export.Behaviours.Where(found => found.Name == expected.Name).SelectMany(expected.MismatchesWith));
    }

    /// <summary>A behaviour as it was when a typed interface was written.</summary>
    public sealed class ExpectedBehaviour
    {
        private readonly string[] variants;
        private readonly Variable[] parameters;
        private readonly Variable[] variables;

        public ExpectedBehaviour(string name, string[] variants, Variable[] parameters, Variable[] variables)
        {
            Name = name;
            this.variants = variants;
            this.parameters = parameters;
            this.variables = variables;
        }

        public string Name { get; }

        internal IEnumerable<string> MismatchesWith(BehaviourDescription found)
        {
            foreach (string variant in variants.Except(found.Variants))
            {
                yield return $"The game knows the variant “{variant}” of “{Name}”, and the export has none.";
            }
            // Designers remove variables as they work, and a game uses few of them.
            foreach (Variable parameter in parameters.Where(parameter => found.Variable(parameter.Name) == null))
            {
                yield return $"The game knows the parameter “{parameter.Name}” of “{Name}”, and the export has none.";
            }
            foreach (Variable known in parameters.Concat(variables))
            {
                if (found.Variable(known.Name)?.Type is DataType type && !type.IsSameAs(known.Type))
                {
                    yield return $"The game knows “{known.Name}” of “{Name}” as {known.Type}, and the export has {type}.";
                }
            }
        }
    }
}
