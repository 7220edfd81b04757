#nullable enable

using System;
using System.Linq;
using System.Reflection;

namespace Ethogram.Tests
{
    /// <summary>Runs each public method of the classes whose names end in Tests, in a folder that holds the exports.</summary>
    /// <remarks>It needs no package, so the same tests run on .NET and on Mono with no network.</remarks>
    internal static class Program
    {
        private static int Main()
        {
            MethodInfo[] tests = typeof(Program).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                .ToArray();
            int failures = 0;
            foreach (MethodInfo test in tests)
            {
                try
                {
                    test.Invoke(null, null);
                }
                catch (TargetInvocationException failure)
                {
                    Console.Error.WriteLine($"{test.Name} failed: {failure.InnerException}");
                    failures++;
                }
            }
            Console.WriteLine($"{tests.Length - failures} of {tests.Length} tests passed.");
            return tests.Length > 0 && failures == 0 ? 0 : 1;
        }
    }
}
