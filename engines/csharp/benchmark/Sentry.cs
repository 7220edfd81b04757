#nullable enable

using SentryModel;

namespace Ethogram.Benchmark
{
    /// <summary>A game that does next to nothing, so that the time is the behaviour's. It sums up what it is told.</summary>
    internal sealed class Sentry : IGame
    {
        public int Clock { get; set; }
        public long Checksum { get; private set; }
        public long Calls { get; private set; }

        public float Health => Answer(100 - (Clock % 100));
        public Thing? Foe => Answer(Clock % 60) < 30 ? new Thing(1) : null;

        public float DistanceTo(Thing? thing) => Answer(Clock % 30) / 5;

        public Status StartWork(Handle handle, Task task) => Note(3 + (int)task);

        public Status UpdateWork(Handle handle) => Note(1);

        public void StopWork(Handle handle) => Note(2);

        private float Answer(int number)
        {
            Calls++;
            return number;
        }

        private Status Note(int call)
        {
            Calls++;
            Checksum = unchecked((Checksum * 31) + call);
            return Status.Running;
        }
    }
}
