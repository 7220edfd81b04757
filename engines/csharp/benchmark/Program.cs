#nullable enable

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using SentryModel;

namespace Ethogram.Benchmark
{
    /// <summary>Times a tick beside hand-written C#. The ways take turns, so that a busy machine slows all alike.</summary>
    internal static class Program
    {
        private const int Agents = 100;
        private const int Frames = 100;
        private const int Rounds = 201;
        private const double Frame = 1.0 / 60;

        private static int Main(string[] arguments)
        {
            using Cast cast = Binding.Load(File.ReadAllText(arguments[0]));
            Way[] ways = { ByHand(), Alone(cast), InACrowd(cast) };
            for (int round = 0; round < 2 * Rounds; round++)
            {
                foreach (Way way in ways) way.Run();
            }
            foreach (Way way in ways)
            {
                double ratio = Median(way.Nanoseconds.Zip(ways[0].Nanoseconds, (its, byHand) => its / byHand));
                double calls = way.Sentries.Average(sentry => sentry.Calls) / (2 * Rounds * Frames);
                Console.WriteLine($"{way.Name,-14}{Median(way.Nanoseconds),8:F1} ns{ratio,8:F1} times{calls,6:F1} calls");
            }
            if (ways.All(way => way.Checksums.SequenceEqual(ways[0].Checksums))) return 0;
            Console.Error.WriteLine("They did not do the same.");
            return 1;
        }

        // The first half of the rounds warms the compiler up.
        private static double Median(IEnumerable<double> rounds) => rounds.Skip(Rounds).OrderBy(it => it).ElementAt(Rounds / 2);

        private static Sentry[] Sentries() => Enumerable.Range(0, Agents).Select(it => new Sentry { Clock = it }).ToArray();

        private static Agent[] AgentsOf(Cast cast, Sentry[] sentries) => Array.ConvertAll(sentries, sentry =>
        {
            Agent agent = cast.CreateAgent();
            agent.Attach(sentry);
            return agent;
        });

        private static Way ByHand()
        {
            Sentry[] sentries = Sentries();
            HandWritten[] brains = Array.ConvertAll(sentries, sentry => new HandWritten(sentry));
            return new Way("Hand-written", sentries, () =>
            {
                foreach (HandWritten brain in brains) brain.Tick();
            });
        }

        private static Way Alone(Cast cast)
        {
            Sentry[] sentries = Sentries();
            Agent[] agents = AgentsOf(cast, sentries);
            return new Way("Agent.Tick", sentries, () =>
            {
                foreach (Agent agent in agents) agent.Tick(Frame);
            });
        }

        private static Way InACrowd(Cast cast)
        {
            Sentry[] sentries = Sentries();
            Crowd crowd = Crowd.Create();
            foreach (Agent agent in AgentsOf(cast, sentries)) crowd.Add(agent);
            return new Way("Crowd.Tick", sentries, () => crowd.Tick(Frame));
        }

        private sealed class Way
        {
            private readonly Action tickAll;

            public Way(string name, Sentry[] sentries, Action tickAll)
            {
                Name = name;
                Sentries = sentries;
                this.tickAll = tickAll;
            }

            public string Name { get; }
            public Sentry[] Sentries { get; }
            public IEnumerable<long> Checksums => Sentries.Select(sentry => sentry.Checksum);

            /// <summary>For one agent's tick, in each round.</summary>
            public List<double> Nanoseconds { get; } = new();

            public void Run()
            {
                long began = Stopwatch.GetTimestamp();
                for (int frame = 0; frame < Frames; frame++)
                {
                    foreach (Sentry sentry in Sentries) sentry.Clock++;
                    tickAll();
                }
                Nanoseconds.Add((Stopwatch.GetTimestamp() - began) * 1e9 / Stopwatch.Frequency / (Agents * Frames));
            }
        }
    }
}
