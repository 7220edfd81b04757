#nullable enable

using System;
using System.Linq;
using ClassLiModel;
using Ethogram.Hosting;

namespace Ethogram.Tests
{
    internal static class GarbageTests
    {
        private const int Ticks = 200;

        public static void TheMeasureSeesGarbage() => Expect.That(GarbageOf(_ => GC.KeepAlive(new byte[1])) >= Ticks);

        public static void TextsListsOutputsAndVariablesMakeNone()
        {
            var seeker = new Seeker("", Behaviours.Name0Egrinning.Variants.Variants2);
            Expect.Equal(0, GarbageOf(tick =>
            {
                seeker.Agent.Set(Behaviours.Name0Egrinning.Parameters.Reach, 300 + tick);
                seeker.Agent.Set("greeting", seeker.Agent.Get("greeting"));
                seeker.Agent.Tick(0.1);
            }));
            Expect.That(seeker.Finds >= Ticks && seeker.Counted > 300);
        }

        public static void EventsLogsAndStepsMakeNone()
        {
            var seeker = new Seeker(Behaviours.Name2.Name);
            var casts = new CastCache();
            string json = System.IO.File.ReadAllText("awkward.json");
            using var driver = new AgentDriver(seeker.Agent);
            Expect.Equal(0, GarbageOf(tick =>
            {
                driver.Post(new Events.Noise(ClassLiModel.Ethogram.Loud, new Thing(3), tick).Make(Seeker.Awkward));
                driver.Tick(0.1, casts.Get(json, Binding.Offer));
            }));
            Expect.That(seeker.Echoes > Ticks);
        }

        public static void ACrowdMakesNone()
        {
            using Crowd crowd = Crowd.Create();
            Goblin[] goblins = Enumerable.Range(0, 6).Select(seed => new Goblin((ulong)seed)).ToArray();
            foreach (Goblin goblin in goblins) crowd.Add(goblin.Agent);
            ParallelFor inTurn = (parts, work) =>
            {
                for (int part = 0; part < parts; part++) work(part);
            };
            Expect.Equal(0, GarbageOf(tick =>
            {
                foreach (Goblin goblin in goblins)
                {
                    goblin.Hero = tick % 10 < 3 ? new Thing(1) : null;
                    goblin.Agent.ReportChange(DungeonModel.Sensors.Hero);
                    goblin.Agent.ReportEnd(goblin.Errand, succeeded: true);
                    goblin.Agent.Send(Goblin.Alarm(tick));
                }
                crowd.Tick(0.1);
                crowd.Tick(0.1, 3, inTurn);
            }));
            Expect.That(goblins.All(goblin => goblin.Walks > Ticks && goblin.Said == "Intruder!"));
        }

        public static void ATeamMakesNone()
        {
            using var squad = new Squad();
            Expect.Equal(0, GarbageOf(_ => squad.Tick()));
            Expect.That(squad.Team.Experience().Count > 0);
        }

        /// <summary>In bytes, after as many ticks again to settle.</summary>
        private static long GarbageOf(Action<int> tick)
        {
            for (int count = 0; count < Ticks; count++) tick(count);
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int count = 0; count < Ticks; count++) tick(count);
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
    }
}
