#nullable enable

using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using AOT;
using Ethogram.Interop;

namespace Ethogram.Tests
{
    internal static class InteropTests
    {
        private const BindingFlags Hidden = BindingFlags.NonPublic | BindingFlags.Static;

        public static void EachDeclarationIsInTheHeaderWithAsManyParameters()
        {
            string header = File.ReadAllText("ethogram.h");
            MethodInfo[] functions = typeof(Native).GetMethods().Where(it => it.IsDefined(typeof(DllImportAttribute))).ToArray();
            Expect.That(functions.Length > 50);
            foreach (MethodInfo function in functions)
            {
                string parameters = Regex.Match(header, $@"[ *]{function.Name}\(([^;]*)\);").Groups[1].Value;
                int count = parameters == "void" ? 0 : Regex.Replace(parameters, @"\([^()]*\)", "").Split(',').Length;
                Expect.Equal($"{function.Name} {count}", $"{function.Name} {function.GetParameters().Length}");
                Expect.That(parameters.Length > 0 && function.GetParameters().All(it => NeedsNoMarshalling(it.ParameterType)));
            }
            Expect.Holds(header, $"#define ETHOGRAM_VERSION {Native.Version}\n");
        }

        public static void EachCallbackIsStaticAndMarkedForIl2cpp()
        {
            foreach (Type type in new[] { typeof(HostCallbacks), typeof(Visit), typeof(Jobs) })
            {
                RuntimeHelpers.RunClassConstructor(type.TypeHandle);
            }
            var callbacks = (System.Collections.Generic.List<Delegate>)typeof(Callback).GetField("Kept", Hidden)!.GetValue(null)!;
            Expect.Equal(14, callbacks.Count);
            foreach (Delegate callback in callbacks)
            {
                Expect.That(callback.Method.IsStatic && callback.Target == null);
                Expect.Equal(callback.GetType(), callback.Method.GetCustomAttribute<MonoPInvokeCallbackAttribute>()?.Type);
                Expect.That(callback.Method.GetParameters().All(parameter => NeedsNoMarshalling(parameter.ParameterType)));
            }
        }

        private static bool NeedsNoMarshalling(Type type) =>
            type.IsPointer || type.IsEnum || (type.IsPrimitive && type != typeof(bool) && type != typeof(char));
    }
}
