#nullable enable

using System;
using System.Linq;
using System.Threading;
using DungeonModel;
using Ethogram.Interop;

namespace Ethogram.Tests
{
    internal static class LifetimeTests
    {
        public static void DisposalFreesAndUseAfterItThrows()
        {
            Cast cast = Binding.Load(Goblin.Json);
            var goblin = new Goblin(cast.CreateAgent());
            Crowd crowd = Crowd.Create();
            Team team = Squad.Squads.CreateTeam(ArenaModel.Behaviours.LearningMember.Name);
            ulong[] ids = { cast.Id, crowd.Id, team.Id, goblin.Agent.Id };
            crowd.Add(goblin.Agent);
            cast.Dispose();
            crowd.Dispose();
            team.Dispose();
            Expect.That(goblin.Agent.Crowd == null && goblin.Agent.Tick(1) == Status.Running && !IsFreed(ids[3]));
            goblin.Agent.Dispose();
            goblin.Agent.Dispose();

            Expect.Equal(ErrorCode.StaleHandle, Native.ethogram_cast_free(ids[0]));
            Expect.Equal(ErrorCode.StaleHandle, Native.ethogram_crowd_free(ids[1]));
            Expect.Equal(ErrorCode.StaleHandle, Native.ethogram_team_free(ids[2]));
            Expect.That(IsFreed(ids[3]));
            Action[] uses =
            {
                () => cast.CreateAgent(), () => _ = cast.Description, () => crowd.Tick(1), () => crowd.Members(),
                () => team.Revise(1), () => goblin.Agent.Tick(1), () => goblin.Agent.Save(), () => goblin.Agent.Attach(goblin),
                () => new Goblin().Agent.Reload(cast), () => Crowd.Create().Add(goblin.Agent),
            };
            foreach (Action use in uses) Expect.Throws<ObjectDisposedException>(use);
        }

        public static void AnAgentCanBeDisposedOfByItsOwnAction()
        {
            using Crowd crowd = Crowd.Create();
            Goblin[] goblins = { new(), new() };
            ulong[] ids = goblins.Select(goblin => goblin.Agent.Id).ToArray();
            foreach (Goblin goblin in goblins) goblin.OnStart = goblin.Agent.Dispose;
            goblins[0].Agent.Tick(1);
            crowd.Add(goblins[1].Agent);
            crowd.Tick(1);
            Expect.That(ids.All(IsFreed) && crowd.Members().Length == 0);
        }

        public static void AForgottenAgentIsCollectedUnlessACrowdHasIt()
        {
            using Crowd crowd = Crowd.Create();
            ulong forgotten = 0;
            // Mono scans stacks conservatively, so the references must be on one that is gone.
            var thread = new Thread(() =>
            {
                forgotten = new Goblin().Agent.Id;
                crowd.Add(new Goblin().Agent);
            });
            thread.Start();
            thread.Join();
            for (int tries = 0; tries < 100 && !IsFreed(forgotten); tries++)
            {
                Thread.Sleep(10);
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }
            Expect.That(IsFreed(forgotten));
            Expect.Equal(1, crowd.Tick(1));
        }

#if MONO
        public static void AnAgentOutlivesADomainAsASaveAndNothingElseDoes()
        {
            AppDomain domain = AppDomain.CreateDomain("Before the reload");
            domain.DoCallBack(PlayAndForget);
            var forgotten = (ulong)domain.GetData("forgotten");
            var saved = (byte[])domain.GetData("saved");
            Expect.That(!IsFreed(forgotten));
            AppDomain.Unload(domain);
            Expect.That(IsFreed(forgotten));

            var goblin = new Goblin(Goblin.Dungeon.Restore(saved));
            goblin.Agent.Tick(0.1);
            goblin.Agent.Stop();
            Expect.That(goblin.Walks == 0 && goblin.Stops == 1);
        }

        private static Goblin? survivor;

        private static void PlayAndForget()
        {
            survivor = new Goblin();
            survivor.Agent.Tick(0.1);
            AppDomain.CurrentDomain.SetData("forgotten", survivor.Agent.Id);
            AppDomain.CurrentDomain.SetData("saved", survivor.Agent.Save());
        }
#endif

        private static unsafe bool IsFreed(ulong agent)
        {
            Status status;
            return Native.ethogram_agent_status(agent, &status) == ErrorCode.StaleHandle;
        }
    }
}
