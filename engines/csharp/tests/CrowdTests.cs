#nullable enable

using System;
using System.Linq;
using System.Threading.Tasks;
using DungeonModel;

namespace Ethogram.Tests
{
    internal static class CrowdTests
    {
        public static void ACrowdDoesTheSameOnThreadsAndAcrossSaves()
        {
            string plain = Play(crowd => crowd.Tick(0.5), isSaved: false);
            Expect.Equal(plain, Play(crowd => crowd.Tick(0.5, 3, OnThreads), isSaved: true));
            Expect.That(plain.Split(' ').Distinct().Count() > 1);
        }

        public static void AMemberSleepsUntilItIsToldAndCanLeave()
        {
            using Crowd crowd = Crowd.Create();
            Goblin[] goblins = { new(), new() };
            foreach (Goblin goblin in goblins) crowd.Add(goblin.Agent);
            goblins[0].Agent.PollEvery(1);
            for (int tick = 0; tick < 5; tick++) crowd.Tick(0.1);
            Expect.Equal(0, crowd.Tick(0.1));
            Expect.That(goblins[0].Agent.Waits is { Rest: Rest.Asleep, DueInSeconds: double.PositiveInfinity });

            crowd.SetLimit(1);
            crowd.ReportChangeToAll(Sensors.Health);
            Expect.Equal(1, crowd.Tick(0.1));
            goblins[0].Agent.LeaveCrowd();
            Expect.Equal(goblins[1].Agent, crowd.Members().Single());
            Expect.Equal(Status.Running, goblins[0].Agent.Tick(0.1));
        }

        internal static void OnThreads(int parts, Action<int> work) => Parallel.For(0, parts, work);

        private static string Play(Action<Crowd> tick, bool isSaved)
        {
            Crowd crowd = Crowd.Create();
            var goblins = Enumerable.Range(0, 8).Select(seed => new Goblin((ulong)seed)).ToDictionary(it => crowd.Add(it.Agent));
            for (int frame = 0; frame < 30; frame++)
            {
                foreach (Goblin goblin in goblins.Values)
                {
                    if (frame % 4 == 3) goblin.Agent.ReportEnd(goblin.Errand, succeeded: true);
                    if (frame == 20) goblin.Agent.Send(Goblin.Alarm(40));
                }
                if (isSaved && frame % 10 == 0)
                {
                    crowd = Goblin.Dungeon.RestoreCrowd(crowd.Save());
                    crowd.MapThings(thing => thing);
                    foreach (Agent agent in crowd.Members())
                    {
                        goblins[agent.Key].Agent = agent;
                        agent.Attach(goblins[agent.Key]);
                    }
                }
                tick(crowd);
            }
            Expect.That(goblins.Values.All(goblin => goblin.Walked >= 40));
            return string.Join(" ", goblins.Values.Select(goblin => $"{goblin.Walks}:{goblin.Walked}"));
        }
    }
}
