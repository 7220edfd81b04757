#nullable enable

using System;
using System.Linq;
using System.Runtime.CompilerServices;

namespace Ethogram.Tests
{
    internal static class ExceptionTests
    {
        public static void OneFromASensorOrAnActionReachesTheCallerWithItsStack()
        {
            foreach (Goblin goblin in new[] { new Goblin { OnSense = Trip }, new Goblin { OnStart = Trip } })
            {
                byte[] before = goblin.Agent.Save();
                string? stack = Expect.Throws<TimeoutException>(() => goblin.Agent.Tick(1)).StackTrace;
                Expect.Holds(stack, nameof(Trip));
                Expect.Holds(stack, nameof(OneFromASensorOrAnActionReachesTheCallerWithItsStack));
                Expect.That(goblin.Agent.Save().SequenceEqual(before));

                goblin.OnSense = goblin.OnStart = null;
                Expect.Equal(Status.Running, goblin.Agent.Tick(1));
                Expect.Equal(1, goblin.Walks);
            }
        }

        public static void ACallBackIntoATickingAgentIsRefusedAndAnotherAgentsIsNot()
        {
            var goblin = new Goblin();
            goblin.OnSense = () => goblin.Agent.Tick(1);
            Expect.Fails(ErrorCode.Busy, () => goblin.Agent.Tick(1));

            var other = new Goblin { OnSense = Trip };
            goblin.OnSense = () => Expect.Throws<TimeoutException>(() => other.Agent.Tick(1));
            goblin.Agent.Tick(1);
            Expect.Equal(1, goblin.Walks);
        }

        public static void ACrowdGivesTheOthersTheirTurnsAndLosesNoException()
        {
            using Crowd crowd = Crowd.Create();
            Goblin[] goblins = { new() { OnSense = Trip }, new(), new() { OnStart = Trip } };
            foreach (Goblin goblin in goblins) crowd.Add(goblin.Agent);
            Expect.Equal(2, Expect.Throws<AggregateException>(() => crowd.Tick(1)).InnerExceptions.Count);
            Expect.Equal("0 1 0", string.Join(" ", goblins.Select(goblin => goblin.Walks)));

            goblins[0].OnSense = null;
            Expect.Holds(Expect.Throws<TimeoutException>(() => crowd.Tick(1, 2, CrowdTests.OnThreads)).StackTrace, nameof(Trip));
            goblins[2].OnStart = null;
            Expect.Throws<TimeoutException>(() => crowd.Tick(1, 2, (_, _) => Trip()));
            Expect.That(goblins.All(goblin => goblin.Walks == 1));
        }

        public static void OneFromATeamsSensorOrAMapOfThingsReachesTheCaller()
        {
            using var squad = new Squad { Trouble = new TimeoutException() };
            Expect.Throws<TimeoutException>(() => squad.Team.Consult(Squad.Member, squad.Agent));
            squad.Trouble = null;
            squad.Tick();
            Expect.Throws<TimeoutException>(() => squad.Team.MapThings(_ => throw new TimeoutException()));
        }

        public static void AWrongCallIsRefusedInWords()
        {
            Expect.Holds(Expect.Fails(ErrorCode.UnknownName, () => Goblin.Dungeon.CreateAgent("Gobelin")), "Gobelin");
            Expect.Fails(ErrorCode.WrongArgument, () => Goblin.Dungeon.CreateAgent().Tick(1));
            Expect.Fails(ErrorCode.WrongArgument, () => new Goblin().Agent.Tick(double.NaN));
            Expect.Fails(ErrorCode.BadSave, () => Goblin.Dungeon.Restore(Array.Empty<byte>()));
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private static void Trip() => throw new TimeoutException();
    }
}
