#nullable enable

using System;
using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>Why a call failed. Later versions may add more.</summary>
    public enum ErrorCode
    {
        None,
        /// <summary>An argument is out of range, or the object is in no state for the call.</summary>
        WrongArgument,
        /// <summary>Another thread disposed of the object during the call.</summary>
        StaleHandle,
        /// <summary>The object is in another call, as when a sensor calls back into its own agent.</summary>
        Busy,
        BadExport,
        /// <summary>The game and the export do not fit. The message has a line for each lack.</summary>
        Mismatch,
        /// <summary>There is no such behaviour, variant, variable or event.</summary>
        UnknownName,
        WrongType,
        BadSave,
        TooSmall,
        Abandoned,
        /// <summary>A mistake in Ethogram itself. The object can only be disposed of.</summary>
        Internal,
    }

    public sealed class EthogramException : Exception
    {
        public EthogramException(ErrorCode code, string message) : base(message) => Code = code;

        public ErrorCode Code { get; }

        /// <summary>For this thread's last failed call.</summary>
        internal static unsafe EthogramException Last(ErrorCode code) => new(code, Texts.Copy(Native.ethogram_last_error()));
    }
}
