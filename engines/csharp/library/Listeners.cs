#nullable enable

using System;

namespace Ethogram
{
    /// <summary>For a game that passes on the events that an agent sends.</summary>
    public interface IEventListener
    {
        void Send(in PackedEvent sent, Audience audience);
    }

    /// <summary>For a game that shows an agent's messages. They are spans, so that one which is dropped costs nothing.</summary>
    public interface ILogListener
    {
        /// <summary>Takes the message of a log step.</summary>
        void Log(ReadOnlySpan<char> message);

        /// <summary>Is told of a mistake in the behaviour. The agent carries on.</summary>
        void Fault(ReadOnlySpan<char> message);
    }

    /// <summary>For a game that follows each step that an agent takes, which makes a tick slower.</summary>
    public interface IStepListener
    {
        void Observe(Happening happening, Part part, string name);
    }

    /// <summary>What happened to a part of a behaviour. Later versions may add more.</summary>
    public enum Happening
    {
        /// <summary>A node began, a state was entered or a transition was taken.</summary>
        Began,
        Resumed,
        EndedTrue,
        EndedFalse,
        /// <summary>A node was interrupted, or a state was left because its machine was.</summary>
        Stopped,
        /// <summary>A transition left a state.</summary>
        Left,
    }

    /// <summary>A kind of part. Later versions may add more.</summary>
    public enum Part
    {
        Node,
        Goal,
        Condition,
        Action,
        InnermostState,
        OuterState,
        Transition,
    }
}
