#nullable enable

using System;
using System.Collections.Generic;
using System.Threading;

namespace Ethogram
{
    /// <summary>Owns something in the native library, until it is disposed of or collected.</summary>
    public abstract class NativeObject : IDisposable
    {
        // Those that were disposed of from their own callbacks, when the library cannot let them go.
        private static readonly List<NativeObject> Postponed = new();
        private static volatile bool isAnyPostponed;

        private readonly ulong id;
        private int disposals;

        private protected NativeObject(ulong id) => this.id = id;

        ~NativeObject() => Release();

        public bool IsDisposed => disposals != 0;

        internal ulong Id => disposals == 0 ? id : throw new ObjectDisposedException(GetType().Name);

        /// <summary>Frees its native memory. From one of its own callbacks, that happens as the tick ends.</summary>
        public void Dispose()
        {
            if (Interlocked.Exchange(ref disposals, 1) == 0) Release();
            GC.SuppressFinalize(this);
        }

        /// <summary>Follows every call that has callbacks.</summary>
        internal static void ReleasePostponed()
        {
            if (!isAnyPostponed) return;
            NativeObject[] waiting;
            lock (Postponed)
            {
                waiting = Postponed.ToArray();
                Postponed.Clear();
                isAnyPostponed = false;
            }
            foreach (NativeObject each in waiting) each.Release();
        }

        /// <summary>Follows every call, and so keeps the finalizer from running during it.</summary>
        internal void Check(ErrorCode code)
        {
            if (code != ErrorCode.None) throw EthogramException.Last(code);
            GC.KeepAlive(this);
        }

        private protected abstract ErrorCode Free(ulong id);

        /// <summary>No more callbacks can come. It may be called on the finalizer's thread.</summary>
        private protected virtual void Freed()
        {
        }

        private void Release()
        {
            if (Free(id) != ErrorCode.Busy)
            {
                Freed();
                return;
            }
            lock (Postponed)
            {
                Postponed.Add(this);
                isAnyPostponed = true;
            }
        }
    }
}
