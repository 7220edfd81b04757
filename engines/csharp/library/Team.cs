#nullable enable

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>The shared state of agents that run intention tables.</summary>
    /// <remarks>In each tick, consult every member, revise, and then instruct and tick each.</remarks>
    public sealed unsafe class Team : NativeObject
    {
        internal Team(ulong id) : base(id)
        {
        }

        /// <summary>Has a member plan, with the events of its coming tick. A new member joins.</summary>
        public void Consult(Thing member, Agent agent, ReadOnlySpan<PackedEvent> events = default)
        {
            fixed (PackedEvent* first = &MemoryMarshal.GetReference(events))
            {
                agent.CheckCallbacks(Native.ethogram_team_consult(Id, member.Id, agent.Id, first, (nuint)events.Length));
            }
            GC.KeepAlive(this);
        }

        /// <summary>Revises the plans of those who were consulted since the last time. Any other member has left.</summary>
        public void Revise(double seconds) => Check(Native.ethogram_team_revise(Id, seconds));

        /// <summary>Gives a member its goal for its next tick, its role and the shared variables.</summary>
        public void Instruct(Thing member, Agent agent)
        {
            Check(Native.ethogram_team_instruct(Id, member.Id, agent.Id));
            GC.KeepAlive(agent);
        }

        /// <summary>Takes what a member did to the shared variables in its last tick, when it dies or leaves.</summary>
        public void SeeOff(Thing member, Agent agent)
        {
            Check(Native.ethogram_team_see_off(Id, member.Id, agent.Id));
            GC.KeepAlive(agent);
        }

        /// <summary>All that it has learnt.</summary>
        public IReadOnlyList<Lesson> Experience()
        {
            var lessons = new List<Lesson>();
            using var visit = new Visit(lessons);
            Check(Native.ethogram_team_experience(Id, Visit.NoteLesson, visit.User));
            return visit.Finish(lessons);
        }

        public void ClearExperience() => Check(Native.ethogram_team_clear_experience(Id));

        /// <summary>Its members, roles, shared variables and experience as bytes, between two ticks.</summary>
        public byte[] Save() => Lists.Read<byte>(this, Native.ethogram_team_save);

        /// <inheritdoc cref="Agent.MapThings"/>
        public void MapThings(Func<Thing, Thing?> map) => Visit.MapThings(this, Native.ethogram_team_map_things, map);

        private protected override ErrorCode Free(ulong id) => Native.ethogram_team_free(id);
    }

    /// <summary>Something that a team has learnt of a goal.</summary>
    public sealed class Lesson
    {
        internal unsafe Lesson(NativeLesson* native)
        {
            Intention = Texts.Copy(native->Intention);
            Column = native->Column == null ? null : Texts.Copy(native->Column);
            Goal = Texts.Copy(native->Goal);
            Seat = native->Seat;
            Reward = native->Reward;
        }

        public string Intention { get; }

        /// <summary>There is none for a seat's part in a best joint choice.</summary>
        public string? Column { get; }

        public string Goal { get; }

        /// <summary>For a joint choice, from 0.</summary>
        public int Seat { get; }

        /// <summary>The mean reward, or that of the whole joint choice.</summary>
        public float Reward { get; }
    }
}
