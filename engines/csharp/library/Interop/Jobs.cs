#nullable enable

using System;
using System.Runtime.InteropServices;
using System.Threading;
using AOT;

namespace Ethogram.Interop
{
    /// <summary>Runs the parts of a crowd's tick on the game's threads.</summary>
    internal sealed unsafe class Jobs
    {
        private static readonly IntPtr RunPointer = Callback.PointerTo<RunFunction>(Run);

        private readonly object gate = new();
        private readonly Action<int> runPart;
        private ParallelFor? parallelFor;
        private Exception? failure;

        // These point into the library's stack, so no part may begin or still run once `Run` has returned.
        private delegate* unmanaged[Cdecl]<void*, int, void> work;
        private void* context;
        private bool isOpen;
        private int runningParts;

        public Jobs() => runPart = RunPart;

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void RunFunction(IntPtr user, int parts, IntPtr work, void* context);

        public ErrorCode Tick(ulong crowd, double seconds, int parts, ParallelFor run, nuint* turns, out Exception? thrown)
        {
            if (Interlocked.CompareExchange(ref parallelFor, run, null) != null)
            {
                throw new EthogramException(ErrorCode.Busy, "The crowd is in a tick already.");
            }
            GCHandle self = GCHandle.Alloc(this);
            var jobs = new NativeJobs { Run = RunPointer, User = GCHandle.ToIntPtr(self), Parts = parts };
            ErrorCode code = Native.ethogram_crowd_tick(crowd, seconds, &jobs, turns);
            self.Free();
            thrown = failure;
            failure = null;
            Volatile.Write(ref parallelFor, null);
            return code;
        }

        [MonoPInvokeCallback(typeof(RunFunction))]
        private static void Run(IntPtr user, int parts, IntPtr work, void* context)
        {
            var jobs = (Jobs)GCHandle.FromIntPtr(user).Target!;
            jobs.Open(work, context);
            try
            {
                jobs.parallelFor!(parts, jobs.runPart);
            }
            catch (Exception thrown)
            {
                jobs.failure = thrown;
            }
            jobs.Close();
            // The library runs each part once, so this gives their turns only to those that were left out.
            for (int part = 0; part < parts; part++) jobs.work(context, part);
        }

        private void Open(IntPtr work, void* context)
        {
            lock (gate)
            {
                this.work = (delegate* unmanaged[Cdecl]<void*, int, void>)work;
                this.context = context;
                isOpen = true;
            }
        }

        private void Close()
        {
            lock (gate)
            {
                isOpen = false;
                while (runningParts > 0) Monitor.Wait(gate);
            }
        }

        private void RunPart(int part)
        {
            lock (gate)
            {
                if (!isOpen) return;
                runningParts++;
            }
            work(context, part);
            lock (gate)
            {
                if (--runningParts == 0 && !isOpen) Monitor.Pulse(gate);
            }
        }
    }
}
