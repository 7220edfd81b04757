#nullable enable

using Ethogram.Interop;

namespace Ethogram
{
    // The reports can be made on any thread, also from a callback. They count from the crowd's next tick.
    public sealed unsafe partial class Agent
    {
        /// <summary>The one that ticks it, if any.</summary>
        public Crowd? Crowd { get; internal set; }

        /// <summary>Its key in that crowd. It is the same after a restore.</summary>
        public ulong Key { get; internal set; }

        /// <summary>Whether it sleeps in its crowd, and for how long.</summary>
        public Waits Waits
        {
            get
            {
                Waits waits;
                Check(Native.ethogram_agent_waits(Id, &waits));
                return waits;
            }
        }

        /// <summary>Tells its crowd that a reported sensor may now give another answer.</summary>
        public void ReportChange(int sensor) => Check(Native.ethogram_agent_report_change(Id, sensor));

        /// <summary>Tells its crowd that an action has ended. It is ignored if none with that handle is running.</summary>
        public void ReportEnd(Handle handle, bool succeeded) =>
            Check(Native.ethogram_agent_report_end(Id, handle.Id, succeeded ? (byte)1 : (byte)0));

        /// <summary>Gives it an event for its next turn in its crowd.</summary>
        public void Send(in PackedEvent sent)
        {
            fixed (PackedEvent* pinned = &sent) Check(Native.ethogram_agent_send(Id, pinned));
        }

        /// <summary>Sets its level of detail: while it is awake, its crowd ticks it once in so many ticks.</summary>
        public void PollEvery(ushort ticks) => Check(Native.ethogram_agent_poll_every(Id, ticks));

        /// <summary>Takes it out of its crowd, without the events and ends that it has yet to hear of.</summary>
        public void LeaveCrowd()
        {
            Check(Native.ethogram_agent_leave_crowd(Id));
            Crowd?.Forget(this);
        }
    }

    /// <summary>Whether an agent of a crowd sleeps, or why not. Later versions may add more.</summary>
    public enum Rest
    {
        Asleep,
        /// <summary>It did something in its last tick, or the game has done something to it.</summary>
        Busy,
        /// <summary>It uses a number that changes with time, other than by comparing it.</summary>
        Following,
        /// <summary>It depends on a sensor or an action that the game does not report.</summary>
        Polling,
    }

    /// <summary>What an agent of a crowd waits for, as of its last tick.</summary>
    public readonly struct Waits
    {
        // These are laid out as EthogramWaits.
        public Rest Rest { get; }

        /// <summary>How long it sleeps at the most. It is infinite if it is awake, or if no timer will wake it.</summary>
        public double DueInSeconds { get; }
    }
}
