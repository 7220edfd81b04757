#nullable enable

using System;
using System.Text;

namespace Ethogram.Interop
{
    internal unsafe delegate ErrorCode ListFunction(ulong id, void* items, nuint room, nuint* count);

    /// <summary>Calls the functions that fill a list.</summary>
    internal static unsafe class Lists
    {
        public static T[] Read<T>(NativeObject owner, ListFunction fill) where T : unmanaged
        {
            T[] items = Array.Empty<T>();
            while (true)
            {
                nuint count = 0;
                ErrorCode code;
                fixed (T* first = items) code = fill(owner.Id, first, (nuint)items.Length, &count);
                if (code != ErrorCode.TooSmall) owner.Check(code);
                Array.Resize(ref items, checked((int)count));
                if (code == ErrorCode.None) return items;
            }
        }

        public static string Name(NativeObject owner, ListFunction fill)
        {
            byte[] zeroEnded = Read<byte>(owner, fill);
            return Encoding.UTF8.GetString(zeroEnded, 0, zeroEnded.Length - 1);
        }
    }
}
