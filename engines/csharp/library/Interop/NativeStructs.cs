#nullable enable

using System;
using System.Runtime.InteropServices;

namespace Ethogram.Interop
{
    // Each is the struct of ethogram.h with the same name, unless it says otherwise.

    [StructLayout(LayoutKind.Explicit)]
    internal unsafe struct NativeData
    {
        /// <summary>Also yes or no, and an option.</summary>
        [FieldOffset(0)] public int Whole;
        [FieldOffset(0)] public float Number;
        [FieldOffset(0)] public byte* Text;
        [FieldOffset(0)] public ulong Thing;
        [FieldOffset(0)] public Position Position;
        // Runtimes differ on whether they pad an explicit layout.
        [FieldOffset(8)] private readonly ulong end;
    }

    /// <summary>EthogramEventFields.</summary>
    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeFields
    {
        public const int Room = 8;

        public int Kind;
        public byte* Name;
        public NativeValue First, Second, Third, Fourth, Fifth, Sixth, Seventh, Eighth;
        public nuint Count;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeValue
    {
        public ValueKind Kind;
        public NativeData Data;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeHost
    {
        public IntPtr Sense;
        public IntPtr List;
        public IntPtr Start;
        public IntPtr Update;
        public IntPtr Output;
        public IntPtr Stop;
        public IntPtr Send;
        public IntPtr Log;
        public IntPtr Fault;
        public IntPtr Observe;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeJobs
    {
        public IntPtr Run;
        public IntPtr User;
        public int Parts;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeMember
    {
        public ulong Agent;
        public ulong Key;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeLoss
    {
        public LossKind Kind;
        public ulong Handle;
        public nuint Member;
        public byte* Message;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeLesson
    {
        public byte* Intention;
        public byte* Column;
        public byte* Goal;
        public int Seat;
        public float Reward;
    }
}
