#nullable enable

using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>What a game has to do about a loss. Later versions may add more.</summary>
    public enum LossKind
    {
        /// <summary>Nothing: a node, a value, an event or a variant is gone.</summary>
        State,
        /// <summary>Nothing: the action is stopped in the next tick.</summary>
        Action,
        /// <summary>End the action, which the game no longer offers.</summary>
        UnstoppedAction,
        /// <summary>End all the agent's actions, since it begins afresh.</summary>
        Progress,
        /// <summary>End all the actions of a crowd's agent. Its behaviour is gone, so it is left out.</summary>
        Agent,
    }

    /// <summary>Something in a save that was not carried over a patch.</summary>
    public sealed class Loss
    {
        internal unsafe Loss(NativeLoss* native)
        {
            Kind = native->Kind;
            Handle = new Handle(native->Handle);
            Member = (int)native->Member;
            Message = Texts.Copy(native->Message);
        }

        public LossKind Kind { get; }

        /// <summary>For an action. For an agent that is left out, it holds its key.</summary>
        public Handle Handle { get; }

        /// <summary>For a crowd, the place of the agent among its members.</summary>
        public int Member { get; }

        public string Message { get; }

        public override string ToString() => Message;
    }
}
