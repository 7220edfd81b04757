#nullable enable

using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using AOT;

namespace Ethogram.Interop
{
    internal delegate ErrorCode MapFunction(ulong id, IntPtr map, IntPtr user);

    /// <summary>One call that calls back for each loss, lesson or thing. It cannot be abandoned, so an exception waits.</summary>
    internal sealed unsafe class Visit : IDisposable
    {
        public static readonly IntPtr NoteLoss = Callback.PointerTo<NoteFunction>(OnLoss);
        public static readonly IntPtr NoteLesson = Callback.PointerTo<NoteFunction>(OnLesson);
        private static readonly IntPtr MapThing = Callback.PointerTo<ThingFunction>(OnThing);

        private readonly object? visitor;
        private GCHandle self;
        private Exception? failure;

        public Visit(object? visitor)
        {
            this.visitor = visitor;
            self = GCHandle.Alloc(this);
        }

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void NoteFunction(IntPtr user, void* item);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte ThingFunction(IntPtr user, ulong saved, ulong* present);

        public IntPtr User => GCHandle.ToIntPtr(self);

        public static void MapThings(NativeObject owner, MapFunction call, Func<Thing, Thing?> map)
        {
            using var visit = new Visit(map ?? throw new ArgumentNullException(nameof(map)));
            owner.Check(call(owner.Id, MapThing, visit.User));
            NativeObject.ReleasePostponed();
            visit.Finish(owner);
        }

        /// <summary>Throws the first exception of its callbacks, if there was one.</summary>
        public T Finish<T>(T result)
        {
            if (failure != null) ExceptionDispatchInfo.Capture(failure).Throw();
            return result;
        }

        public void Dispose() => self.Free();

        private static Visit Of(IntPtr user) => (Visit)GCHandle.FromIntPtr(user).Target!;

        [MonoPInvokeCallback(typeof(NoteFunction))]
        private static void OnLoss(IntPtr user, void* loss)
        {
            try
            {
                (Of(user).visitor as ICollection<Loss>)?.Add(new Loss((NativeLoss*)loss));
            }
            catch (Exception thrown)
            {
                Of(user).failure ??= thrown;
            }
        }

        [MonoPInvokeCallback(typeof(NoteFunction))]
        private static void OnLesson(IntPtr user, void* lesson)
        {
            try
            {
                ((List<Lesson>)Of(user).visitor!).Add(new Lesson((NativeLesson*)lesson));
            }
            catch (Exception thrown)
            {
                Of(user).failure ??= thrown;
            }
        }

        [MonoPInvokeCallback(typeof(ThingFunction))]
        private static byte OnThing(IntPtr user, ulong saved, ulong* present)
        {
            try
            {
                if (((Func<Thing, Thing?>)Of(user).visitor!)(new Thing(saved)) is not Thing thing) return 0;
                *present = thing.Id;
                return 1;
            }
            catch (Exception thrown)
            {
                // Its old number could be another thing's by now, so it counts as gone.
                Of(user).failure ??= thrown;
                return 0;
            }
        }
    }
}
