#nullable enable

using System;
using System.Collections.Generic;
using DungeonModel;
using Ethogram.Hosting;

namespace Ethogram.Tests
{
    /// <summary>What the component for Unity leaves to the library.</summary>
    internal static class HostingTests
    {
        public static void SettingsMakeAnAgentAndReportWhatNoLongerFits()
        {
            BehaviourDescription behaviour = Seeker.Awkward.Description.Behaviours[0];
            var settings = new AgentSettings { Variant = "variants" };
            settings.Set(behaviour.Variable("reach")!, 8);
            settings.Set(behaviour.Variable("reach")!, 9);
            settings.Set(behaviour.Variable("parameters")!, Value.Choice(1));
            var problems = new List<string>();
            Agent Create() => settings.CreateAgent(Seeker.Awkward, 0, (_, problem) => problems.Add(problem));
            Expect.That(Create().Get("reach") == 9f && Create().Get("parameters") == Value.Choice(1) && problems.Count == 0);

            settings.Parameters[0].Name = "grasp";
            settings.Parameters[1].Text = "Livid";
            Expect.Equal<Value>(1000f, Create().Get("reach"));
            Expect.Holds(problems[0], "no parameter “grasp”");
            Expect.Holds(problems[1], "no option “Livid”");
            settings.Reset("grasp");
            Expect.That(!settings.IsSet("grasp") && settings.IsSet("parameters"));
            settings.SwitchBehaviour("Name");
            Expect.That(Create() is { Behaviour: "Name", Variant: "" } && problems.Count == 2);
        }

        public static void ADriverFollowsItsExportAndOutlastsABadOne()
        {
            var casts = new CastCache();
            Cast first = casts.Get(Goblin.Json, Binding.Offer);
            var goblin = new Goblin(first.CreateAgent());
            using var driver = new AgentDriver(goblin.Agent);
            driver.Tick(0.1, first);
            Expect.Fails(ErrorCode.BadExport, () => casts.Get("{", Binding.Offer));
            Expect.Equal(first, casts.Get("{", Binding.Offer));
            Expect.Equal(null, casts.Get(Goblin.Json, null).Offer);

            Cast ogre = Binding.Load(System.IO.File.ReadAllText("ogre.json"));
            Expect.Fails(ErrorCode.UnknownName, () => driver.Tick(0.1, ogre));
            driver.Tick(0.1, ogre);
            goblin.Hero = new Thing(1);
            driver.Tick(0.1, casts.Get(SavingTests.Patched, Binding.Offer));
            Expect.Equal("Supper!!!", goblin.Said);
        }

        public static void AnEventThatIsPostedInATickWaitsForTheNext()
        {
            var goblin = new Goblin();
            using var driver = new AgentDriver(goblin.Agent);
            goblin.OnStart = () => driver.Post(Goblin.Alarm(40));
            driver.Tick(0.1, Goblin.Dungeon);
            Expect.That(goblin.Goal.X < 40);
            driver.Tick(0.1, Goblin.Dungeon);
            Expect.Equal(40, goblin.Goal.X);
        }

        public static void APostedEventOutlastsAnExceptionASuspensionAndJoiningACrowd()
        {
            var goblin = new Goblin { OnSense = () => throw new TimeoutException() };
            var first = new AgentDriver(goblin.Agent);
            first.Post(Goblin.Alarm(40));
            Expect.Throws<TimeoutException>(() => first.Tick(0.1, Goblin.Dungeon));
            byte[] events = first.SavePosted();

            goblin = new Goblin(Goblin.Dungeon.Restore(first.Suspend()));
            using var second = new AgentDriver(goblin.Agent);
            second.PostSaved(events);
            using Crowd crowd = Crowd.Create();
            crowd.Add(goblin.Agent);
            second.Tick(0.1, Goblin.Dungeon);
            crowd.Tick(0.1);
            Expect.Equal(40, goblin.Goal.X);
        }

        public static void ARestoredAgentTakesThePlaceInACrowd()
        {
            var goblin = new Goblin();
            using Crowd crowd = Crowd.Create();
            crowd.Add(goblin.Agent);
            crowd.Tick(0.1);
            var restored = new Goblin(Goblin.Dungeon.Restore(goblin.Agent.Save()));
            using AgentDriver driver = new AgentDriver(goblin.Agent).ReplaceWith(restored.Agent);
            Expect.That(goblin.Stops == 1 && crowd.Members().Length == 1 && restored.Agent.Crowd == crowd);
        }

        public static void ADriverThatEndsInItsOwnActionStillStopsThat()
        {
            var goblin = new Goblin();
            var driver = new AgentDriver(goblin.Agent);
            goblin.OnStart = driver.Dispose;
            driver.Tick(0.1, Goblin.Dungeon);
            Expect.That(goblin.Stops == 1 && goblin.Agent.IsDisposed);
            Expect.Throws<ObjectDisposedException>(() => driver.Tick(0.1, Goblin.Dungeon));
        }

        public static void SuspendingStopsNothing()
        {
            var goblin = new Goblin();
            var driver = new AgentDriver(goblin.Agent);
            driver.Tick(0.1, Goblin.Dungeon);
            byte[] saved = driver.Suspend();
            driver.Dispose();
            Expect.That(goblin.Stops == 0 && goblin.Agent.IsDisposed);
            Expect.Equal(goblin.Errand, Goblin.Dungeon.Restore(saved).RunningActions()[0].Handle);
        }
    }
}
