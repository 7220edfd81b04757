#nullable enable

namespace Ethogram
{
    /// <summary>Answers an agent's sensors and performs its actions, by their numbers.</summary>
    /// <remarks><c>ethogram export --format csharp</c> writes one that calls a typed interface.</remarks>
    public interface IHost
    {
        /// <summary>What its numbers are places in. With none, they are the export's own.</summary>
        Offer? Offer { get; }

        /// <summary>Reads a sensor, with no effects.</summary>
        Value Sense(int sensor, Arguments arguments);

        /// <summary>Reads a sensor that lists things, in a stable order.</summary>
        void List(int sensor, Arguments arguments, ThingList things);

        /// <summary>Begins an action. An instant one has succeeded unless it answers failure.</summary>
        Status Start(int action, Handle handle, Arguments arguments);

        /// <summary>Carries on with an action that was running in the last tick.</summary>
        Status Update(int action, Handle handle);

        /// <summary>Interrupts a running action. One that has ended by itself is not stopped.</summary>
        void Stop(int action, Handle handle);

        /// <summary>Gives an output of the action that has just succeeded.</summary>
        Value Output(int action, Handle handle, int output);
    }
}
