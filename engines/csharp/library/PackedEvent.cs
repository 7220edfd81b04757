#nullable enable

namespace Ethogram
{
    /// <summary>Something that happened. It is plain data, to copy, save or send over a network.</summary>
    /// <remarks>It goes by its name, so any agent can be given it. One that does not know it ignores it.</remarks>
    public unsafe struct PackedEvent
    {
        // These are laid out as EthogramEvent.
        private fixed ulong packed[9 * 3];
        private ulong sender;
        private byte hasSender;

        public readonly Thing? Sender => hasSender != 0 ? new Thing(sender) : null;

        public readonly PackedEvent SentBy(Thing thing)
        {
            PackedEvent copy = this;
            copy.sender = thing.Id;
            copy.hasSender = 1;
            return copy;
        }
    }
}
