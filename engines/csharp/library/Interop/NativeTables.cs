#nullable enable

using System.Runtime.InteropServices;

namespace Ethogram.Interop
{
    // Each is the struct of ethogram.h with the same name.

    /// <summary>A pointer and the count that follows it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeTable
    {
        public void* Rows;
        public nuint Count;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeChoice
    {
        public byte* Name;
        public NativeTable Options;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeParameter
    {
        public byte* Name;
        public ValueKind Kind;
        public int Choice;
        public byte IsNeeded;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeSensor
    {
        public byte* Name;
        public ValueKind Kind;
        public int Choice;
        public NativeTable Parameters;
        public byte IsReported;
        public byte IsNeeded;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeAction
    {
        public byte* Name;
        public byte IsLasting;
        public NativeTable Parameters;
        public NativeTable Outputs;
        public byte IsReported;
        public byte IsNeeded;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeEventKind
    {
        public byte* Name;
        public NativeTable Fields;
        public byte IsOwn;
        public byte IsNeeded;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeModel
    {
        public NativeTable Choices;
        public NativeTable Sensors;
        public NativeTable Actions;
        public NativeTable Events;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeVariable
    {
        public byte* Name;
        public ValueKind Kind;
        public int Choice;
        public NativeValue Initial;
        public double Minimum;
        public double Maximum;
        public byte IsParameter;
        public byte IsPerThing;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeBehaviour
    {
        public byte* Name;
        public NativeTable Variants;
        public NativeTable Variables;
        public byte HasTeam;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeDescription
    {
        public byte* Game;
        public NativeModel Model;
        public NativeTable Behaviours;
    }
}
