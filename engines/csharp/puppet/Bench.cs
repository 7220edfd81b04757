#nullable enable

using System;
using System.IO;
using System.Linq;
using System.Text;

namespace Ethogram.Tracing
{
    /// <summary>A host that passes every call to the bench.</summary>
    internal sealed class Bench : IHost, IEventListener
    {
        private readonly Func<Cast> cast;

        public Bench(Func<Cast> cast) => this.cast = cast;

        public Offer? Offer => null;

        public Value Sense(int sensor, Arguments arguments) => Words.ToValue(Ask($"sense {sensor}", arguments));

        public void List(int sensor, Arguments arguments, ThingList things)
        {
            foreach (string word in Ask($"list {sensor}", arguments).Split(' ', StringSplitOptions.RemoveEmptyEntries))
            {
                things.Add(Words.ToValue(word).AsThing()!.Value);
            }
        }

        public Status Start(int action, Handle handle, Arguments arguments) =>
            (Status)Words.Parse<int>(Ask($"start {action} {handle.Id}", arguments));

        public Status Update(int action, Handle handle) => (Status)Words.Parse<int>(Ask($"update {action} {handle.Id}"));

        public void Stop(int action, Handle handle) => Console.WriteLine($"@ stop {action} {handle.Id}");

        public Value Output(int action, Handle handle, int output) =>
            Words.ToValue(Ask($"output {action} {handle.Id} {output}"));

        public void Send(in PackedEvent sent, Audience audience)
        {
            if (!cast().TryReadEvent(sent, out OpenEvent open)) throw new InvalidDataException("The event is unknown.");
            int kind = cast().Description.Model.Events.TakeWhile(known => known.Name != open.Name).Count();
            var fields = Enumerable.Range(0, open.Count).Select(place => $" {Words.Of(open[place])}");
            Console.WriteLine($"@ send {kind}{string.Concat(fields)}");
        }

        private static string Ask(string call, Arguments arguments = default)
        {
            var line = new StringBuilder("@ ").Append(call);
            for (int place = 0; place < arguments.Count; place++) line.Append(' ').Append(Words.Of(arguments[place]));
            Console.WriteLine(line.ToString());
            return Console.ReadLine() ?? throw new EndOfStreamException("The bench has gone.");
        }
    }
}
