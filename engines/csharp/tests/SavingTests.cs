#nullable enable

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using DungeonModel;

namespace Ethogram.Tests
{
    internal static class SavingTests
    {
        /// <summary>With other ids, the two ways in which a goblin prowls are other nodes.</summary>
        internal static readonly string Patched = Goblin.Json
            .Replace("Intruder!", "Supper!!!", StringComparison.Ordinal)
            .Replace("f0y3m7ce5q", "f0y3m7ce5z", StringComparison.Ordinal)
            .Replace("j8v2b6tw1h", "j8v2b6tw1z", StringComparison.Ordinal);

        public static void ARestoreListsWhatGoesOnAndWhatIsLost()
        {
            var goblin = new Goblin();
            goblin.Agent.Tick(0.1);
            var losses = new List<Loss>();
            RunningAction running = Goblin.Dungeon.Restore(goblin.Agent.Copy().Save(), losses).RunningActions().Single();
            Expect.Equal(goblin.Errand, running.Handle);
            Expect.Equal("go_to", Goblin.Dungeon.Description.Model.Actions[running.Action].Name);
            Expect.Equal(0, losses.Count);

            Binding.Load(Patched).Restore(goblin.Agent.Save(), losses);
            Loss loss = losses.Single(each => each.Kind == LossKind.Action);
            Expect.That(loss.Handle == goblin.Errand && loss.Message.Length > 0);
        }

        public static void ThingsGetTheirPresentNumbers()
        {
            using Agent agent = Seeker.Awkward.CreateAgent();
            agent.Set("found", new Thing(6));
            agent.Set("trust", 1, of: new Thing(5));
            agent.MapThings(saved => saved.Id == 5 ? new Thing(50) : null);
            Expect.Equal(new Thing(50), agent.ThingsOf("trust").Single());
            Expect.Equal(null, agent.Get("found").AsThing());
        }

        public static void AReloadStopsWhatIsGoneAndBringsNewTexts()
        {
            var goblin = new Goblin();
            goblin.Agent.Tick(0.1);
            goblin.Agent.Reload(Binding.Load(Patched));
            Expect.Equal(1, goblin.Stops);
            goblin.Hero = new Thing(1);
            goblin.Agent.Tick(0.1);
            Expect.Equal("Supper!!!", goblin.Said);
        }

        public static void ATeamKeepsWhatItHasLearnt()
        {
            using var squad = new Squad();
            for (int tick = 0; tick < 40; tick++) squad.Tick();
            squad.Team.SeeOff(Squad.Member, squad.Agent);
            using Team restored = Squad.Squads.RestoreTeam(squad.Agent.Behaviour, squad.Team.Save());
            static string Lessons(Team team) => string.Concat(team.Experience().Select(it => $"{it.Column} {it.Goal} {it.Reward}"));
            Expect.That(restored.Experience().Any(lesson => lesson.Column != null && lesson.Intention.Length > 0));
            Expect.Equal(Lessons(squad.Team), Lessons(restored));
        }

        /// <summary>The script has the command line open the file.</summary>
        public static void ARecordingIsTakenInPieces()
        {
            var goblin = new Goblin();
            using FileStream file = File.Create("goblin.recording");
            goblin.Agent.StartRecording();
            for (int tick = 0; tick < 5; tick++)
            {
                goblin.Agent.Tick(0.1, new[] { Goblin.Alarm(tick) });
                file.Write(goblin.Agent.TakeRecording());
            }
            goblin.Agent.StopRecording();
            goblin.Agent.Tick(0.1);
            Expect.That(file.Length > 0 && goblin.Agent.TakeRecording().Length == 0);
        }
    }
}
