#nullable enable

namespace Ethogram
{
    public enum Reach
    {
        /// <summary>It was for a thing, and there was none.</summary>
        Nobody,
        Everyone,
        Team,
        Thing,
        Nearby,
    }

    /// <summary>Who should get an event that an agent sends.</summary>
    public readonly struct Audience
    {
        // These are laid out as EthogramAudience.
        public Reach Reach { get; }

        /// <summary>For those nearby, in the game's own units.</summary>
        public float Distance { get; }

        /// <summary>For one thing.</summary>
        public Thing Thing { get; }

        /// <summary>Whether it takes in an agent other than the sender.</summary>
        public bool Includes(Thing other, float distance, bool isTeammate) => Reach switch
        {
            Reach.Everyone => true,
            Reach.Team => isTeammate,
            Reach.Thing => other == Thing,
            Reach.Nearby => distance <= Distance,
            _ => false,
        };
    }
}
