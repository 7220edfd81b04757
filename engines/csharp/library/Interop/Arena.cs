#nullable enable

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Ethogram.Interop
{
    /// <summary>Native memory for the arguments of one call. Each thread has its own, and uses it again.</summary>
    internal sealed unsafe class Arena
    {
        private const int Alignment = 8;
        private const int FirstSize = 1024;

        [ThreadStatic] private static Arena? ofThread;

        // Only the last has room. The others hold what the same call has been given already.
        private readonly List<IntPtr> blocks = new();
        private int size;
        private int used;

        ~Arena() => blocks.ForEach(Marshal.FreeHGlobal);

        /// <summary>What this thread's arena gave before is no longer valid.</summary>
        public static Arena Cleared()
        {
            Arena arena = ofThread ??= new Arena();
            while (arena.blocks.Count > 1)
            {
                Marshal.FreeHGlobal(arena.blocks[0]);
                arena.blocks.RemoveAt(0);
            }
            arena.used = 0;
            return arena;
        }

        public byte* Text(string text)
        {
            if (text == null) throw new ArgumentNullException(nameof(text));
            if (text.Contains('\0')) throw new ArgumentException("A name or a text cannot hold a zero.", nameof(text));
            int length = Encoding.UTF8.GetByteCount(text);
            var bytes = (byte*)Allocate(length + 1);
            fixed (char* letters = text) Encoding.UTF8.GetBytes(letters, text.Length, bytes, length);
            bytes[length] = 0;
            return bytes;
        }

        public NativeTable Table<TItem, TRow>(IReadOnlyList<TItem> items, Func<TItem, TRow> write) where TRow : unmanaged
        {
            var rows = (TRow*)Allocate(checked(items.Count * sizeof(TRow)));
            for (int place = 0; place < items.Count; place++) rows[place] = write(items[place]);
            return new NativeTable { Rows = rows, Count = (nuint)items.Count };
        }

        private void* Allocate(int bytes)
        {
            bytes = checked(bytes + Alignment) / Alignment * Alignment;
            if (bytes > size - used)
            {
                int larger = Math.Max(bytes, Math.Max(FirstSize, 2 * size));
                blocks.Add(Marshal.AllocHGlobal(larger));
                size = larger;
                used = 0;
            }
            used += bytes;
            return (byte*)blocks[blocks.Count - 1] + used - bytes;
        }
    }
}
