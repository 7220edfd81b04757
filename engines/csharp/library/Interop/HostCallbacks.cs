#nullable enable

using System;
using System.Buffers;
using System.Runtime.InteropServices;
using System.Text;
using AOT;

namespace Ethogram.Interop
{
    /// <summary>What the library calls during a tick. No exception may pass through it, so each is kept for later.</summary>
    internal static unsafe class HostCallbacks
    {
        private const byte GoOn = 1;
        private const byte Abandon = 0;
        private const Status AbandonAction = (Status)(-1);

        private static readonly NativeHost All = new()
        {
            Sense = Callback.PointerTo<SenseFunction>(Sense),
            List = Callback.PointerTo<ListFunction>(List),
            Start = Callback.PointerTo<StartFunction>(Start),
            Update = Callback.PointerTo<UpdateFunction>(Update),
            Output = Callback.PointerTo<OutputFunction>(Output),
            Stop = Callback.PointerTo<StopFunction>(Stop),
            Send = Callback.PointerTo<SendFunction>(Send),
            Log = Callback.PointerTo<MessageFunction>(Log),
            Fault = Callback.PointerTo<MessageFunction>(Fault),
            Observe = Callback.PointerTo<ObserveFunction>(Observe),
        };

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte SenseFunction(IntPtr body, int sensor, NativeValue* values, nuint count, NativeValue* answer);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte ListFunction(
            IntPtr body, int sensor, NativeValue* values, nuint count, Thing* things, nuint room, nuint* length);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate Status StartFunction(IntPtr body, int action, ulong handle, NativeValue* values, nuint count);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate Status UpdateFunction(IntPtr body, int action, ulong handle);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte OutputFunction(IntPtr body, int action, ulong handle, int output, NativeValue* answer);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte StopFunction(IntPtr body, int action, ulong handle);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte SendFunction(IntPtr body, PackedEvent* sent, Audience* audience);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte MessageFunction(IntPtr body, byte* message);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte ObserveFunction(IntPtr body, Happening happening, Part part, byte* name);

        /// <summary>Without those that the listener would not hear, so that the library skips their work.</summary>
        public static NativeHost For(object listener)
        {
            NativeHost host = All;
            if (listener is not IEventListener) host.Send = IntPtr.Zero;
            if (listener is not ILogListener) host.Log = host.Fault = IntPtr.Zero;
            if (listener is not IStepListener) host.Observe = IntPtr.Zero;
            return host;
        }

        // Whoever began the call holds the agent, so it has not been collected.
        private static Agent AgentOf(IntPtr body) => (Agent)GCHandle.FromIntPtr(body).Target!;

        private static IHost HostOf(IntPtr body) => AgentOf(body).Host!;

        private static T Fail<T>(IntPtr body, Exception thrown, T answer)
        {
            AgentOf(body).NoteFailure(thrown);
            return answer;
        }

        [MonoPInvokeCallback(typeof(SenseFunction))]
        private static byte Sense(IntPtr body, int sensor, NativeValue* values, nuint count, NativeValue* answer)
        {
            try
            {
                *answer = HostOf(body).Sense(sensor, new Arguments(values, count)).Plain;
                return GoOn;
            }
            catch (Exception thrown)
            {
                return Fail(body, thrown, Abandon);
            }
        }

        [MonoPInvokeCallback(typeof(ListFunction))]
        private static byte List(
            IntPtr body, int sensor, NativeValue* values, nuint count, Thing* things, nuint room, nuint* length)
        {
            try
            {
                *length = 0;
                HostOf(body).List(sensor, new Arguments(values, count), new ThingList(things, room, length));
                return GoOn;
            }
            catch (Exception thrown)
            {
                return Fail(body, thrown, Abandon);
            }
        }

        [MonoPInvokeCallback(typeof(StartFunction))]
        private static Status Start(IntPtr body, int action, ulong handle, NativeValue* values, nuint count)
        {
            try
            {
                return HostOf(body).Start(action, new Handle(handle), new Arguments(values, count));
            }
            catch (Exception thrown)
            {
                return Fail(body, thrown, AbandonAction);
            }
        }

        [MonoPInvokeCallback(typeof(UpdateFunction))]
        private static Status Update(IntPtr body, int action, ulong handle)
        {
            try
            {
                return HostOf(body).Update(action, new Handle(handle));
            }
            catch (Exception thrown)
            {
                return Fail(body, thrown, AbandonAction);
            }
        }

        [MonoPInvokeCallback(typeof(OutputFunction))]
        private static byte Output(IntPtr body, int action, ulong handle, int output, NativeValue* answer)
        {
            try
            {
                *answer = HostOf(body).Output(action, new Handle(handle), output).Plain;
                return GoOn;
            }
            catch (Exception thrown)
            {
                return Fail(body, thrown, Abandon);
            }
        }

        [MonoPInvokeCallback(typeof(StopFunction))]
        private static byte Stop(IntPtr body, int action, ulong handle)
        {
            try
            {
                HostOf(body).Stop(action, new Handle(handle));
                return GoOn;
            }
            catch (Exception thrown)
            {
                return Fail(body, thrown, Abandon);
            }
        }

        [MonoPInvokeCallback(typeof(SendFunction))]
        private static byte Send(IntPtr body, PackedEvent* sent, Audience* audience)
        {
            try
            {
                ((IEventListener)AgentOf(body).Listener!).Send(*sent, *audience);
                return GoOn;
            }
            catch (Exception thrown)
            {
                return Fail(body, thrown, Abandon);
            }
        }

        [MonoPInvokeCallback(typeof(ObserveFunction))]
        private static byte Observe(IntPtr body, Happening happening, Part part, byte* name)
        {
            try
            {
                ((IStepListener)AgentOf(body).Listener!).Observe(happening, part, Texts.Shared(name));
                return GoOn;
            }
            catch (Exception thrown)
            {
                return Fail(body, thrown, Abandon);
            }
        }

        [MonoPInvokeCallback(typeof(MessageFunction))]
        private static byte Log(IntPtr body, byte* message) => Tell(body, message, isFault: false);

        [MonoPInvokeCallback(typeof(MessageFunction))]
        private static byte Fault(IntPtr body, byte* message) => Tell(body, message, isFault: true);

        private static byte Tell(IntPtr body, byte* message, bool isFault)
        {
            try
            {
                ReadOnlySpan<byte> bytes = Texts.Bytes(message);
                char[] room = ArrayPool<char>.Shared.Rent(bytes.Length);
                var letters = new ReadOnlySpan<char>(room, 0, bytes.IsEmpty ? 0 : Encoding.UTF8.GetChars(bytes, room));
                var listener = (ILogListener)AgentOf(body).Listener!;
                if (isFault) listener.Fault(letters);
                else listener.Log(letters);
                ArrayPool<char>.Shared.Return(room);
                return GoOn;
            }
            catch (Exception thrown)
            {
                return Fail(body, thrown, Abandon);
            }
        }
    }
}
