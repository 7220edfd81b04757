#nullable enable

using System;
using System.Runtime.InteropServices;

namespace Ethogram.Hosting
{
    /// <summary>Runs an agent for an engine's component: keeps its events, follows reloads, and ends it safely.</summary>
    /// <remarks>It is for one thread, and it owns the agent.</remarks>
    public sealed class AgentDriver : IDisposable
    {
        private PackedEvent[] posted = Array.Empty<PackedEvent>();
        private int postedCount;
        private Cast latest;
        private bool isTicking;
        private bool isEnded;

        /// <summary>The agent must have its host.</summary>
        public AgentDriver(Agent agent)
        {
            Agent = agent;
            latest = agent.Cast;
        }

        public Agent Agent { get; }

        /// <summary>Keeps an event for the next tick.</summary>
        public void Post(in PackedEvent sent)
        {
            if (Agent.Crowd != null)
            {
                Agent.Send(sent);
                return;
            }
            if (postedCount == posted.Length) Array.Resize(ref posted, Math.Max(2, 2 * postedCount));
            posted[postedCount++] = sent;
        }

        /// <summary>Reloads the agent if the cast is a new one, and then ticks it, unless a crowd does that.</summary>
        /// <remarks>A reload that fails is thrown once, and the agent goes on as it was.</remarks>
        public void Tick(double seconds, Cast cast)
        {
            if (isTicking) throw new EthogramException(ErrorCode.Busy, "The agent is in a tick already.");
            if (isEnded) throw new ObjectDisposedException(nameof(AgentDriver));
            isTicking = true;
            try
            {
                if (cast != latest) Agent.Reload(latest = cast);
                if (!isEnded) Deliver(seconds);
            }
            finally
            {
                isTicking = false;
                if (isEnded) End();
            }
        }

        /// <summary>The events that wait for its next tick, as bytes.</summary>
        public byte[] SavePosted() => MemoryMarshal.AsBytes(posted.AsSpan(0, postedCount)).ToArray();

        /// <summary>Takes what <see cref="SavePosted"/> gave.</summary>
        public void PostSaved(byte[] saved)
        {
            foreach (PackedEvent sent in MemoryMarshal.Cast<byte, PackedEvent>(saved.AsSpan())) Post(sent);
        }

        /// <summary>Saves the agent and frees it, with its actions left running for the one that is restored.</summary>
        public byte[] Suspend()
        {
            byte[] saved = Agent.Save();
            isEnded = true;
            Agent.Dispose();
            return saved;
        }

        /// <summary>Stops and frees the agent, for a restored one that has its host and takes its place in any crowd.</summary>
        public AgentDriver ReplaceWith(Agent restored)
        {
            Agent.Crowd?.Add(restored);
            Dispose();
            return new AgentDriver(restored);
        }

        /// <summary>Stops the agent's actions and frees it. From one of its own actions, that waits until the tick ends.</summary>
        public void Dispose()
        {
            if (isEnded) return;
            isEnded = true;
            if (!isTicking) End();
        }

        // What is posted during the tick waits for the next, and so does all if the tick is abandoned.
        private void Deliver(double seconds)
        {
            int count = postedCount;
            if (Agent.Crowd == null)
            {
                Agent.Tick(seconds, posted.AsSpan(0, count));
            }
            else
            {
                for (int place = 0; place < count; place++) Agent.Send(posted[place]);
            }
            postedCount -= count;
            Array.Copy(posted, count, posted, 0, postedCount);
        }

        private void End()
        {
            try
            {
                if (!Agent.IsDisposed) Agent.Stop();
            }
            catch (EthogramException error) when (error.Code == ErrorCode.Busy)
            {
                // Its crowd is ticking, so its actions cannot be stopped. It is freed all the same.
            }
            finally
            {
                Agent.Dispose();
            }
        }
    }
}
