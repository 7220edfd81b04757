#nullable enable

using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;

namespace Ethogram.Interop
{
    /// <summary>Throws again what callbacks threw, now that no native frame is in the way.</summary>
    internal static class Failures
    {
        public static void Throw(ErrorCode code, Agent[] agents, Exception? other = null)
        {
            var all = new List<Exception>();
            // A call that was refused made no callbacks. What is waiting belongs to the call that is under way.
            if (code != ErrorCode.Busy)
            {
                foreach (Agent agent in agents) agent.MoveFailuresTo(all);
            }
            if (other != null) all.Add(other);
            bool isExplained = code == ErrorCode.None || (code == ErrorCode.Abandoned && all.Count > 0);
            if (!isExplained) all.Insert(0, EthogramException.Last(code));
            NativeObject.ReleasePostponed();
            if (all.Count > 1) throw new AggregateException(all);
            ExceptionDispatchInfo.Capture(all[0]).Throw();
        }
    }
}
