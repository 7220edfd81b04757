#nullable enable

using System;
using System.IO;
using System.Linq;
using ClassLiModel;

namespace Ethogram.Tests
{
    using Main = Behaviours.Name0Egrinning;

    /// <summary>The file that <c>export --format csharp</c> writes.</summary>
    internal static class InterfaceTests
    {
        public static void AnyNamesWorkWithListsTextsAndOutputs()
        {
            var seeker = new Seeker(Main.Name, Main.Variants.Variants2);
            Expect.Equal("name \"{0}\" é😀", seeker.Agent.Behaviour);
            Expect.Equal("variants", seeker.Agent.Variant);
            Expect.Equal(Status.Running, seeker.Agent.Tick(0.1));
            Expect.Equal(1000, seeker.Counted);
            Expect.Equal("é\\u0022", seeker.Sought);
            Expect.Equal(Status.Success, seeker.Agent.Tick(0.1));
            Expect.Equal(Status.Success, seeker.Agent.Status);
            Expect.Equal(new Thing(5), seeker.Agent.Get(Main.Variables.Found));
        }

        public static void ParametersAndVariablesAreTyped()
        {
            using Agent agent = Seeker.Awkward.CreateAgent();
            agent.Set(Main.Parameters.Reach, 5000);
            Expect.Equal(1000, agent.Get(Main.Parameters.Reach));
            agent.ResetParameter("reach");
            Expect.Equal(3, agent.Get(Main.Parameters.Reach));
            agent.SwitchVariant(Main.Variants.Variants2);
            Expect.Equal(1000, agent.Get(Main.Parameters.Reach));

            agent.Set(Main.Parameters.Parameters2, ClassLiModel.System.Cross);
            Expect.Equal(Value.Choice(1), agent.Get("parameters"));
            agent.Set(Main.Parameters.Greeting, agent.Get(Main.Parameters.Greeting));
            Expect.Fails(ErrorCode.WrongType, () => agent.Set(Main.Parameters.Greeting, new string('x', 5000)));
            Expect.Fails(ErrorCode.WrongType, () => agent.Set("reach", true));
            Expect.Fails(ErrorCode.UnknownName, () => agent.Get("grasp"));
            Expect.Throws<ArgumentException>(() => agent.Get("reach\0"));
            Expect.Throws<InvalidCastException>(() => agent.Get("reach").AsPosition());

            agent.Set(Main.Variables.Trust, 2.5f, of: new Thing(ulong.MaxValue));
            Expect.Equal(new Thing(ulong.MaxValue), agent.ThingsOf("trust").Single());
            Expect.Equal(2.5f, agent.Get(Main.Variables.Trust, of: new Thing(ulong.MaxValue)));
        }

        public static void EventsAreStructsAndListenersHearAll()
        {
            PackedEvent packed = new Events.Noise(ClassLiModel.Ethogram.Loud, new Thing(3), 0.5f).Make(Seeker.Awkward);
            Expect.That(Events.Noise.TryRead(Seeker.Awkward, packed, out Events.Noise noise));
            Expect.That(noise.Make2 == ClassLiModel.Ethogram.Loud && noise.Event == new Thing(3) && noise.Noise2 == 0.5f);
            Expect.That(!Events.Events2.TryRead(Seeker.Awkward, packed, out _));
            Expect.That(!Goblin.Dungeon.TryReadEvent(packed, out _));
            Expect.That(packed.Sender == null && packed.SentBy(new Thing(9)).Sender == new Thing(9));

            var seeker = new Seeker(Behaviours.Name2.Name);
            seeker.Agent.Tick(0.1);
            seeker.Agent.Tick(0.1, new[] { packed, packed });
            Expect.Equal(2, seeker.Echoes);
            Expect.Equal("Listening", seeker.Entered);
            Expect.Holds(seeker.Logged, "Heard é");
            Expect.That(seeker.Audience.Includes(default, 15, false) && !seeker.Audience.Includes(default, 16, true));
        }

        public static void AllMismatchesAreReportedAtLoad()
        {
            string changed = Goblin.Json;
            foreach (string name in new[] { "health", "strike", "Elite", "flees at", "Run" })
            {
                changed = changed.Replace($"\"{name}\"", $"\"new {name}\"", StringComparison.Ordinal);
            }
            string message = Expect.Fails(ErrorCode.Mismatch, () => DungeonModel.Binding.Load(changed));
            foreach (string part in new[] { "new health", "new strike", "“Elite”", "“flees at”", "new Run" })
            {
                Expect.Holds(message, part);
            }
            Expect.Fails(ErrorCode.BadExport, () => Binding.Load(""));
            using Cast ogre = DungeonModel.Binding.Load(File.ReadAllText("ogre.json"));
            Expect.Equal("Ogre", ogre.Description.Behaviours.Single().Name);
        }

        public static void AParameterOfAnotherTypeIsAMismatch()
        {
            var whole = new Variable<int>("reach", new(ValueKind.Whole), value => value.AsWhole(), value => value);
            var expected = new ExpectedBehaviour(Main.Name, Array.Empty<string>(), new[] { whole }, Array.Empty<Variable>());
            string message = Expect.Fails(ErrorCode.Mismatch, () => Seeker.Awkward.Bind(new(Binding.Offer.Model, expected)));
            Expect.Holds(message, "as a whole number, and the export has a number");
        }

        public static void AHostIsNeverGivenAnothersNumbers()
        {
            using Cast unbound = Cast.Load(Goblin.Json);
            Expect.Fails(ErrorCode.Mismatch, () => _ = new Goblin(unbound.CreateAgent()));
            Expect.Fails(ErrorCode.Mismatch, () => new Goblin().Agent.Reload(unbound));
        }

        public static void AnExportDescribesItself()
        {
            Description description = Cast.Load(Goblin.Json).Description;
            Expect.Equal("Dungeon", description.Game);
            ActionDescription walk = description.Model.Actions.Single(action => action.Name == "go_to");
            Expect.That(walk.IsLasting && walk.IsReported && walk.IsNeeded);
            Expect.Equal("Run", walk.Parameters[1].Type.Choice!.Options[1]);
            Expect.That(description.Model.Sensors[0].IsReported && !description.Model.Sensors[3].IsReported);
            VariableDescription flees = description.Behaviour("")!.Variable("flees at")!;
            Expect.That(flees.IsParameter && flees.Initial == 35f && flees.Minimum == 0 && flees.Maximum == 100);
        }
    }
}
