#nullable enable

using System;
using System.Collections.Generic;
using System.Linq;
using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>Calls the work for each part from 0 up to <paramref name="parts"/>, on any threads, and waits.</summary>
    public delegate void ParallelFor(int parts, Action<int> work);

    /// <summary>Many agents, of which only those that are due are ticked.</summary>
    /// <remarks>It does not own them. One that is disposed of leaves it, and they outlive it.</remarks>
    public sealed unsafe class Crowd : NativeObject
    {
        // It is locked, since callbacks on several threads can dispose of members.
        private readonly HashSet<Agent> members = new();
        private Jobs? jobs;

        internal Crowd(ulong id, Cast restoredFrom) : base(id)
        {
            foreach (NativeMember member in Lists.Read<NativeMember>(this, Native.ethogram_crowd_members))
            {
                Keep(new Agent(member.Agent, restoredFrom), member.Key);
            }
        }

        private Crowd(ulong id) : base(id)
        {
        }

        public static Crowd Create()
        {
            Native.CheckVersion();
            ulong id;
            ErrorCode code = Native.ethogram_crowd_new(&id);
            return code == ErrorCode.None ? new Crowd(id) : throw EthogramException.Last(code);
        }

        /// <summary>Its agents, in the order of their keys.</summary>
        public Agent[] Members()
        {
            _ = Id;
            return Snapshot();
        }

        /// <summary>Ticks the agent from now on, and answers its key. All else is done to the agent as before.</summary>
        public ulong Add(Agent agent)
        {
            ulong key;
            Check(Native.ethogram_crowd_add(Id, agent.Id, &key));
            Keep(agent, key);
            return key;
        }

        /// <summary>Advances its clock by the frame's own time, ticks each agent that is due, and answers how many were.</summary>
        /// <remarks>
        /// An agent whose host throws is put back, and the others have their turns. Then the exception is thrown from here,
        /// or an <see cref="AggregateException"/> if there were several.
        /// </remarks>
        public int Tick(double seconds)
        {
            nuint turns;
            CheckCallbacks(Native.ethogram_crowd_tick(Id, seconds, null, &turns), null);
            return (int)turns;
        }

        /// <summary>The same on the game's threads, in at most so many parts. The result does not depend on them.</summary>
        public int Tick(double seconds, int parts, ParallelFor parallelFor)
        {
            if (parts < 1) throw new ArgumentOutOfRangeException(nameof(parts));
            if (parallelFor == null) throw new ArgumentNullException(nameof(parallelFor));
            nuint turns;
            CheckCallbacks((jobs ??= new Jobs()).Tick(Id, seconds, parts, parallelFor, &turns, out Exception? thrown), thrown);
            return (int)turns;
        }

        /// <summary>Says that a reported sensor may now give every agent another answer, as when night falls.</summary>
        public void ReportChangeToAll(int sensor) => Check(Native.ethogram_crowd_report_change(Id, sensor));

        /// <summary>Sets the most agents that have a turn in one tick, or with 0 lifts the limit. Nobody is starved.</summary>
        public void SetLimit(int agents)
        {
            if (agents < 0) throw new ArgumentOutOfRangeException(nameof(agents));
            Check(Native.ethogram_crowd_set_limit(Id, (nuint)agents));
        }

        /// <summary>Its agents as bytes, with their keys and what they have yet to hear of.</summary>
        public byte[] Save() => Lists.Read<byte>(this, Native.ethogram_crowd_save);

        /// <inheritdoc cref="Agent.MapThings"/>
        public void MapThings(Func<Thing, Thing?> map) => Visit.MapThings(this, Native.ethogram_crowd_map_things, map);

        internal void Forget(Agent agent)
        {
            lock (members) members.Remove(agent);
            agent.Crowd = null;
        }

        private protected override ErrorCode Free(ulong id) => Native.ethogram_crowd_free(id);

        private protected override void Freed()
        {
            foreach (Agent agent in Snapshot()) Forget(agent);
        }

        private void Keep(Agent agent, ulong key)
        {
            agent.Crowd = this;
            agent.Key = key;
            lock (members) members.Add(agent);
        }

        private Agent[] Snapshot()
        {
            lock (members) return members.OrderBy(agent => agent.Key).ToArray();
        }

        private void CheckCallbacks(ErrorCode code, Exception? ofJobs)
        {
            if (code != ErrorCode.None || ofJobs != null) Failures.Throw(code, Snapshot(), ofJobs);
            ReleasePostponed();
            GC.KeepAlive(this);
        }
    }
}
