#nullable enable

using System.Collections.Generic;
using System.Linq;
using Ethogram.Interop;

namespace Ethogram.Modelling
{
    /// <summary>All that keeps a class from being a game model, so that it is reported together.</summary>
    internal sealed class Problems
    {
        private readonly List<string> sentences = new();

        public void Add(string subject, string problem) => sentences.Add($"{subject} {problem}.");

        public void RequireFew(string owner, string what, List<JsonObject> entries)
        {
            if (entries.Count > NativeFields.Room) Add(owner, $"has more than the limit of {NativeFields.Room} {what}");
        }

        public void RequireDistinct(string owner, string what, IEnumerable<JsonObject> entries)
        {
            foreach (var namesakes in entries.GroupBy(entry => (string?)entry["name"]))
            {
                if (string.IsNullOrWhiteSpace(namesakes.Key)) Add(owner, $"has one {what} with no name");
                else if (namesakes.Count() > 1) Add(owner, $"has more than one {what} called “{namesakes.Key}”");
            }
        }

        public void ThrowIfAny()
        {
            if (sentences.Count > 0) throw new EthogramException(ErrorCode.WrongArgument, string.Join("\n", sentences));
        }
    }
}
