#nullable enable

using System;

namespace Ethogram.Interop
{
    /// <summary>Copies a cast's tables, so that they outlive it.</summary>
    internal sealed unsafe class DescriptionReader
    {
        private readonly ChoiceDescription[] choices;

        private DescriptionReader(NativeTable table) =>
            choices = Rows(table, (NativeChoice row) => new ChoiceDescription(Texts.Copy(row.Name), Names(row.Options)));

        public static Description Read(NativeDescription* native)
        {
            var reader = new DescriptionReader(native->Model.Choices);
            var model = new ModelDescription(
                reader.choices,
                Rows<NativeSensor, SensorDescription>(native->Model.Sensors, reader.Sensor),
                Rows<NativeAction, ActionDescription>(native->Model.Actions, reader.Action),
                Rows<NativeEventKind, EventDescription>(native->Model.Events, reader.Event));
            var behaviours = Rows<NativeBehaviour, BehaviourDescription>(native->Behaviours, reader.Behaviour);
            return new Description(Texts.Copy(native->Game), model, behaviours);
        }

        private static TItem[] Rows<TRow, TItem>(NativeTable table, Func<TRow, TItem> read) where TRow : unmanaged
        {
            var items = new TItem[(int)table.Count];
            for (int place = 0; place < items.Length; place++) items[place] = read(((TRow*)table.Rows)[place]);
            return items;
        }

        private static string[] Names(NativeTable table) => Rows(table, (IntPtr name) => Texts.Copy((byte*)name));

        private DataType Type(ValueKind kind, int choice) => kind == ValueKind.Choice ? new(choices[choice]) : new(kind);

        private ParameterDescription[] Parameters(NativeTable table) => Rows(table, (NativeParameter row) =>
            new ParameterDescription(Texts.Copy(row.Name), Type(row.Kind, row.Choice)) { IsNeeded = row.IsNeeded != 0 });

        private SensorDescription Sensor(NativeSensor row) =>
            new(Texts.Copy(row.Name), Type(row.Kind, row.Choice), Parameters(row.Parameters))
            {
                IsReported = row.IsReported != 0,
                IsNeeded = row.IsNeeded != 0,
            };

        private ActionDescription Action(NativeAction row) =>
            new(Texts.Copy(row.Name), row.IsLasting != 0, Parameters(row.Parameters), Parameters(row.Outputs))
            {
                IsReported = row.IsReported != 0,
                IsNeeded = row.IsNeeded != 0,
            };

        private EventDescription Event(NativeEventKind row) =>
            new(Texts.Copy(row.Name), Parameters(row.Fields)) { IsOwn = row.IsOwn != 0, IsNeeded = row.IsNeeded != 0 };

        private BehaviourDescription Behaviour(NativeBehaviour row)
        {
            var variables = Rows<NativeVariable, VariableDescription>(row.Variables, Variable);
            return new(Texts.Copy(row.Name), Names(row.Variants), variables, row.HasTeam != 0);
        }

        private VariableDescription Variable(NativeVariable row) => new(Texts.Copy(row.Name), Type(row.Kind, row.Choice))
        {
            Initial = Value.Of(&row.Initial),
            Minimum = row.Minimum,
            Maximum = row.Maximum,
            IsParameter = row.IsParameter != 0,
            IsPerThing = row.IsPerThing != 0,
        };
    }
}
