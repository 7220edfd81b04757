#nullable enable

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>One character's running behaviour. It takes one call at a time, on any thread.</summary>
    /// <remarks>Disposal calls no host, so <see cref="Stop"/> it first if its actions should end.</remarks>
    public sealed unsafe partial class Agent : NativeObject
    {
        // It is weak, so that an agent which the game forgets can be collected.
        private GCHandle self;
        private List<Exception>? failures;

        internal Agent(ulong id, Cast cast) : base(id) => Cast = cast;

        /// <summary>The one that it was made from, or last reloaded from.</summary>
        public Cast Cast { get; private set; }

        /// <summary>How its last tick ended. It is running before the first.</summary>
        public Status Status
        {
            get
            {
                Status status;
                Check(Native.ethogram_agent_status(Id, &status));
                return status;
            }
        }

        public string Behaviour => Lists.Name(this, Native.ethogram_agent_behaviour_name);

        /// <summary>It is blank if there is none.</summary>
        public string Variant => Lists.Name(this, Native.ethogram_agent_variant_name);

        internal IHost? Host { get; private set; }
        internal object? Listener { get; private set; }

        /// <summary>Gives it what answers its sensors and performs its actions.</summary>
        /// <param name="host">It must have the offer that the agent's cast is bound to.</param>
        /// <param name="listener">
        /// It is told of events, messages and steps, if it is an <see cref="IEventListener"/>, an
        /// <see cref="ILogListener"/> or an <see cref="IStepListener"/>. By default it is the host.
        /// </param>
        public void Attach(IHost host, object? listener = null)
        {
            ulong id = Id;
            RequireFit(host ?? throw new ArgumentNullException(nameof(host)), Cast);
            listener ??= host;
            if (!self.IsAllocated) self = GCHandle.Alloc(this, GCHandleType.Weak);
            NativeHost callbacks = HostCallbacks.For(listener);
            Check(Native.ethogram_agent_attach(id, &callbacks, GCHandle.ToIntPtr(self)));
            Host = host;
            Listener = listener;
        }

        /// <summary>Advances its clock by the frame's own time, and runs it with the events that have arrived.</summary>
        /// <remarks>If the host throws, the agent is put back as it was, and the exception is thrown from here.</remarks>
        public Status Tick(double seconds, ReadOnlySpan<PackedEvent> events = default)
        {
            Status status;
            fixed (PackedEvent* first = &MemoryMarshal.GetReference(events))
            {
                CheckCallbacks(Native.ethogram_agent_tick(Id, seconds, first, (nuint)events.Length, &status));
            }
            return status;
        }

        /// <summary>Stops its running actions and leaves its states. It begins afresh if it is ticked again.</summary>
        public void Stop() => CheckCallbacks(Native.ethogram_agent_stop(Id));

        /// <summary>Switches to its behaviour in another cast, keeps all that still exists, and stops the rest.</summary>
        public void Reload(Cast cast)
        {
            if (Host != null) RequireFit(Host, cast);
            ErrorCode code = Native.ethogram_agent_reload(Id, cast.Id);
            if (code is ErrorCode.None or ErrorCode.Abandoned) Cast = cast;
            CheckCallbacks(code);
        }

        /// <summary>Its state as bytes, which every engine can restore.</summary>
        public byte[] Save() => Lists.Read<byte>(this, Native.ethogram_agent_save);

        /// <summary>Makes an agent that carries on exactly as this would, as for a rollback. It has no host or crowd.</summary>
        public Agent Copy()
        {
            ulong id;
            Check(Native.ethogram_agent_copy(Id, &id));
            return new Agent(id, Cast);
        }

        /// <summary>Gives each thing that it remembers its present number, or none if it is gone. Do so after a restore.</summary>
        public void MapThings(Func<Thing, Thing?> map) => Visit.MapThings(this, Native.ethogram_agent_map_things, map);

        /// <summary>Those that it has started and will go on with, as after a restore.</summary>
        public RunningAction[] RunningActions() => Lists.Read<RunningAction>(this, Native.ethogram_agent_running_actions);

        /// <summary>Begins a recording for the editor, in place of any that has not been taken.</summary>
        public void StartRecording() => Check(Native.ethogram_agent_start_recording(Id));

        /// <summary>What has been recorded since the last time. Append each such piece to one file.</summary>
        public byte[] TakeRecording() => Lists.Read<byte>(this, Native.ethogram_agent_take_recording);

        public void StopRecording() => Check(Native.ethogram_agent_stop_recording(Id));

        internal void NoteFailure(Exception thrown) => (failures ??= new()).Add(thrown);

        internal void MoveFailuresTo(List<Exception> all)
        {
            if (failures != null) all.AddRange(failures);
            failures = null;
        }

        internal void CheckCallbacks(ErrorCode code)
        {
            if (code != ErrorCode.None) Failures.Throw(code, new[] { this });
            ReleasePostponed();
            GC.KeepAlive(this);
        }

        private protected override ErrorCode Free(ulong id) => Native.ethogram_agent_free(id);

        private protected override void Freed()
        {
            Crowd?.Forget(this);
            if (self.IsAllocated) self.Free();
        }

        // Otherwise the host would take one sensor's number for another's.
        private static void RequireFit(IHost host, Cast cast)
        {
            if (host.Offer == cast.Offer) return;
            const string Message = "The cast is not bound to the host's offer. Load it through the host's own interface.";
            throw new EthogramException(ErrorCode.Mismatch, Message);
        }
    }

    /// <summary>An action that has been started and has not ended.</summary>
    public readonly struct RunningAction
    {
        // These are laid out as EthogramRunningAction.
        public Handle Handle { get; }

        /// <summary>Its place among the actions of the cast's description.</summary>
        public int Action { get; }
    }
}
