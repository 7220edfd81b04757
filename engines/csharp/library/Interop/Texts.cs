#nullable enable

using System;
using System.Collections.Concurrent;
using System.Text;

namespace Ethogram.Interop
{
    /// <summary>Reads the library's strings, which are UTF-8 and end in a zero.</summary>
    internal static unsafe class Texts
    {
        // By the hash of their bytes. An address would not do, since a reload can put another text there.
        private static readonly ConcurrentDictionary<int, Entry> Known = new();

        public static ReadOnlySpan<byte> Bytes(byte* text)
        {
            int length = 0;
            while (text[length] != 0) length++;
            return new ReadOnlySpan<byte>(text, length);
        }

        public static string Copy(byte* text) => Encoding.UTF8.GetString(text, Bytes(text).Length);

        /// <summary>Makes each string once and keeps it. So it is only for what a designer wrote, of which there is little.</summary>
        public static string Shared(byte* text)
        {
            ReadOnlySpan<byte> bytes = Bytes(text);
            int hash = 0;
            foreach (byte each in bytes) hash = unchecked((hash * 31) + each);
            Known.TryGetValue(hash, out Entry? first);
            for (Entry? entry = first; entry != null; entry = entry.Next)
            {
                if (bytes.SequenceEqual(entry.Bytes)) return entry.Text;
            }
            // If two threads race here, one's entry is lost, and made again later.
            var added = new Entry(bytes.ToArray(), Copy(text), first);
            Known[hash] = added;
            return added.Text;
        }

        private sealed class Entry
        {
            public Entry(byte[] bytes, string text, Entry? next)
            {
                Bytes = bytes;
                Text = text;
                Next = next;
            }

            public byte[] Bytes { get; }
            public string Text { get; }
            public Entry? Next { get; }
        }
    }
}
