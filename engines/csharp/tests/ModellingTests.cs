#nullable enable

using System;
using System.Globalization;
using System.IO;
using Ethogram.Modelling;

namespace Ethogram.Tests
{
    internal static class ModellingTests
    {
        internal enum Pace
        {
            Creep,
            Run,
            not,
        }

        [GameModel("Keep \"é\"")]
        internal interface IKeep
        {
            [Sensor(IsReported = true, Help = "One line\nand \\ another"), Measure(0, 99.5, Unit = "%")]
            float Health { get; }

            [Sensor(Formerly = new[] { "foe" }, Category = "Others")]
            Thing? NearestNPC { get; }

            [Sensor(Locates = true)]
            Position PositionOf(Thing? thing);

            [Sensor(Name = "friends near")]
            void Friends([Measure(1, 9)] int howFar, ThingList things);

            [Action(CanFail = true, IsReported = true, Channels = new[] { "legs" })]
            Status StartFindCover(Handle handle, Pace pace = Pace.not, float within = -2.5e-7f, bool isHasty = true);

            [Output(nameof(StartFindCover), "spot")]
            Thing? FindCoverSpot(Handle handle);

            [Action]
            void Startle(string words = "\"Boo\\\n", int times = -3);

            [Event]
            internal struct Alarm
            {
                public Position Place;

                public Alarm(Position place) => Place = place;
            }
        }

        [GameModel("Wrong")]
        internal interface IWrong
        {
            [Sensor] string Motto { get; }
            [Sensor] double Age { get; }
            [Sensor(Name = "age"), Measure(0.2, 0.8)] int Years { get; }
            [Sensor(Locates = true)] Position Home { get; }
            [Action] int Count(int a, int b, int c, int d, int e, int f, int g, int h, int i);
            [Output("Search", "spot")] Thing? Spot();
        }

        /// <summary>The script has the command line check a project that uses the file.</summary>
        public static void AClassBecomesTheSameFileInAnyCulture()
        {
            var commas = (CultureInfo)CultureInfo.InvariantCulture.Clone();
            commas.NumberFormat.NumberDecimalSeparator = ",";
            CultureInfo.CurrentCulture = commas;
            File.Delete("keep.model.json");
            Expect.That(GameModelFile.Write(typeof(IKeep), "keep.model.json"));
            CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
            Expect.That(!GameModelFile.Write(typeof(IKeep), "keep.model.json"));
            Expect.Equal(File.ReadAllText("expected.model.json"), File.ReadAllText("keep.model.json"));
        }

        public static void AllThatIsWrongIsReportedTogether()
        {
            string message = Expect.Fails(ErrorCode.WrongArgument, () => GameModelFile.Write(typeof(IWrong), "wrong.json"));
            string[] parts = { "Motto is", "Age is Double", "Years must", "“age”", "Home locates", "Count must", "limit of 8", "Spot is" };
            foreach (string part in parts) Expect.Holds(message, part);
            Expect.That(!File.Exists("wrong.json"));
            Expect.Holds(Expect.Fails(ErrorCode.WrongArgument, () => GameModelFile.TextOf(typeof(Goblin))), "[GameModel]");
        }

        public static void OnlyAGameModelIsReplaced()
        {
            const string Header = "\"format\": \"ethogram-game-model\"";
            string[] others =
            {
                "", "Notes", Goblin.Json, $"[{{{Header}}}]", $"// {{{Header}}}", $"{{}} {{{Header}}}",
                $"{{\"model\": {{{Header}}}, \"format\": \"ethogram-project\"}}",
                "{\"name\": \"format\", \"ethogram-game-model\": 1}",
            };
            foreach (string other in others)
            {
                File.WriteAllText("other.json", other);
                Expect.Throws<IOException>(() => GameModelFile.Write(typeof(IKeep), "other.json"));
                Expect.Equal(other, File.ReadAllText("other.json"));
            }
            File.WriteAllText("other.json", $"\uFEFF{{\r\n\"name\": \"}}\\\"\", {Header}}}");
            Expect.That(GameModelFile.Write(typeof(IKeep), "other.json"));
            Expect.Equal(GameModelFile.TextOf(typeof(IKeep)), File.ReadAllText("other.json"));
            Expect.Equal(0, Directory.GetFiles(".", "*.tmp").Length);
        }
    }
}
