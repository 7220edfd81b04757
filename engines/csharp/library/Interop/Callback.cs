#nullable enable

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Ethogram.Interop
{
    internal static class Callback
    {
        // A pointer is valid only while its delegate lives.
        private static readonly List<Delegate> Kept = new();

        /// <summary>The method must be static, and marked for ahead-of-time compilers.</summary>
        public static IntPtr PointerTo<T>(T method) where T : Delegate
        {
            lock (Kept) Kept.Add(method);
            return Marshal.GetFunctionPointerForDelegate(method);
        }
    }
}
