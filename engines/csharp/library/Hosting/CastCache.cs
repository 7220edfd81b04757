#nullable enable

using System.Collections.Generic;

namespace Ethogram.Hosting
{
    /// <summary>Loads an export once for each offer, and again when its text changes. It is for one thread.</summary>
    /// <remarks>A cast that it replaces is left to the collector, since agents may still be using that.</remarks>
    public sealed class CastCache
    {
        private readonly Dictionary<Offer, Entry> bound = new();
        private readonly Entry unbound = new();

        /// <summary>If a changed text cannot be loaded, that is thrown once, and then the last good cast serves.</summary>
        public Cast Get(string json, Offer? offer)
        {
            Entry? entry = unbound;
            if (offer != null && !bound.TryGetValue(offer, out entry)) bound[offer] = entry = new Entry();
            bool isSame = json == entry.Json;
            // Also if it is equal, so that the next comparison is of references alone.
            entry.Json = json;
            return isSame && entry.Cast != null ? entry.Cast : entry.Cast = Load(json, offer);
        }

        private static Cast Load(string json, Offer? offer)
        {
            if (offer == null) return Cast.Load(json);
            using Cast loaded = Cast.Load(json);
            return loaded.Bind(offer);
        }

        private sealed class Entry
        {
            public string? Json;
            public Cast? Cast;
        }
    }
}
