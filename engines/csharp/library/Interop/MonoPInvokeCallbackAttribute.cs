#nullable enable

// Unity has its own.
#if !UNITY_2021_2_OR_NEWER
using System;

namespace AOT
{
    /// <summary>Has an ahead-of-time compiler make the entry by which native code calls a static method.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }
}
#endif
