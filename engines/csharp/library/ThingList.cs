#nullable enable

using System;

namespace Ethogram
{
    /// <summary>Takes the things of a sensor that lists them. If the list is long, the sensor may be asked again.</summary>
    public readonly unsafe ref struct ThingList
    {
        private readonly Thing* things;
        private readonly nuint room;
        private readonly nuint* count;

        internal ThingList(Thing* things, nuint room, nuint* count)
        {
            this.things = things;
            this.room = room;
            this.count = count;
        }

        public void Add(Thing thing)
        {
            if (count == null) throw new InvalidOperationException("Only an agent can make a list of things.");
            if (*count < room) things[*count] = thing;
            *count += 1;
        }
    }
}
