#nullable enable

using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Ethogram.Tests
{
    internal static class Expect
    {
        public static void That(bool isSo, [CallerLineNumber] int line = 0) => Equal(true, isSo, line);

        public static void Equal<T>(T expected, T found, [CallerLineNumber] int line = 0)
        {
            if (EqualityComparer<T>.Default.Equals(expected, found)) return;
            throw new InvalidOperationException($"Line {line} expected {expected}, and found {found}.");
        }

        public static void Holds(string? text, string part, [CallerLineNumber] int line = 0)
        {
            if (text == null || !text.Contains(part, StringComparison.Ordinal)) Equal(part, text, line);
        }

        public static T Throws<T>(Action call, [CallerLineNumber] int line = 0) where T : Exception
        {
            try
            {
                call();
            }
            catch (T thrown)
            {
                return thrown;
            }
            throw new InvalidOperationException($"Line {line} expected {typeof(T).Name}, and nothing was thrown.");
        }

        /// <summary>Answers the message.</summary>
        public static string Fails(ErrorCode code, Action call, [CallerLineNumber] int line = 0)
        {
            EthogramException thrown = Throws<EthogramException>(call, line);
            Equal(code, thrown.Code, line);
            return thrown.Message;
        }
    }
}
