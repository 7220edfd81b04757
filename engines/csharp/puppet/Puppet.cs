#nullable enable

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Ethogram.Tracing
{
    /// <summary>A game that does as the bench says. engines/tracer/src/lib.rs has the protocol.</summary>
    internal sealed class Puppet
    {
        private static readonly Thing Member = new(1);

        private readonly List<PackedEvent> arrived = new();
        private readonly Bench bench;
        private Agent agent;
        private Team? team;

        private Puppet(Cast cast)
        {
            agent = cast.CreateAgent();
            team = cast.Description.Behaviours[0].HasTeam ? cast.CreateTeam() : null;
            bench = new Bench(() => agent.Cast);
            agent.Attach(bench);
        }

        private static void Main(string[] arguments)
        {
            var puppet = new Puppet(Cast.Load(File.ReadAllBytes(arguments[0])));
            while (Console.ReadLine() is string line)
            {
                string[] order = line.Split(' ', 2);
                if (order[0] == "event") puppet.Keep(order[1].Split(' ', StringSplitOptions.RemoveEmptyEntries));
                else Console.WriteLine($"@ done {(int)puppet.Obey(order)}");
            }
        }

        private void Keep(string[] words)
        {
            var open = new OpenEvent(agent.Cast.Description.Model.Events[Words.Parse<int>(words[0])].Name);
            foreach (string field in words.Skip(2)) open.Add(Words.ToValue(field));
            PackedEvent packed = agent.Cast.MakeEvent(open);
            arrived.Add(Words.ToValue(words[1]).AsThing() is Thing sender ? packed.SentBy(sender) : packed);
        }

        private Status Obey(string[] order)
        {
            if (order[0] == "tick") return Tick(Words.Parse<long>(order[1]) / 1e9);
            if (order[0] == "save") SaveAndRestore();
            else Reload(order[1]);
            using Team? old = team;
            team = old == null ? null : agent.Cast.RestoreTeam("", old.Save());
            return Status.Running;
        }

        private Status Tick(double seconds)
        {
            PackedEvent[] events = arrived.ToArray();
            arrived.Clear();
            team?.Consult(Member, agent, events);
            team?.Revise(seconds);
            team?.Instruct(Member, agent);
            return agent.Tick(seconds, events);
        }

        private void SaveAndRestore()
        {
            using Agent old = agent;
            agent = old.Cast.Restore(old.Save());
            agent.Attach(bench);
        }

        private void Reload(string path)
        {
            using Cast old = agent.Cast;
            agent.Reload(Cast.Load(File.ReadAllBytes(path)));
        }
    }
}
