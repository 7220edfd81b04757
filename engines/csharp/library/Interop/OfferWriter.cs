#nullable enable

using System;
using System.Collections.Generic;

namespace Ethogram.Interop
{
    /// <summary>Lays a game model out as the library's tables.</summary>
    internal sealed unsafe class OfferWriter
    {
        private readonly ModelDescription model;
        private readonly Arena arena;

        private OfferWriter(ModelDescription model, Arena arena)
        {
            this.model = model;
            this.arena = arena;
        }

        public static NativeModel Write(ModelDescription model, Arena arena)
        {
            var writer = new OfferWriter(model, arena);
            return new NativeModel
            {
                Choices = arena.Table(model.Choices, writer.Choice),
                Sensors = arena.Table(model.Sensors, writer.Sensor),
                Actions = arena.Table(model.Actions, writer.Action),
                Events = arena.Table(model.Events, writer.Event),
            };
        }

        private int PlaceOfChoice(DataType type)
        {
            if (type.Kind != ValueKind.Choice) return 0;
            for (int place = 0; place < model.Choices.Count; place++)
            {
                if (model.Choices[place].Name == type.Choice?.Name) return place;
            }
            throw new EthogramException(ErrorCode.WrongArgument, $"The offer uses {type}, and does not list that.");
        }

        private NativeTable Parameters(IReadOnlyList<ParameterDescription> parameters) => arena.Table(parameters, Parameter);

        private NativeChoice Choice(ChoiceDescription choice) => new()
        {
            Name = arena.Text(choice.Name),
            Options = arena.Table(choice.Options, option => (IntPtr)arena.Text(option)),
        };

        private NativeParameter Parameter(ParameterDescription parameter) => new()
        {
            Name = arena.Text(parameter.Name),
            Kind = parameter.Type.Kind,
            Choice = PlaceOfChoice(parameter.Type),
        };

        private NativeSensor Sensor(SensorDescription sensor) => new()
        {
            Name = arena.Text(sensor.Name),
            Kind = sensor.Type.Kind,
            Choice = PlaceOfChoice(sensor.Type),
            Parameters = Parameters(sensor.Parameters),
        };

        private NativeAction Action(ActionDescription action) => new()
        {
            Name = arena.Text(action.Name),
            IsLasting = action.IsLasting ? (byte)1 : (byte)0,
            Parameters = Parameters(action.Parameters),
            Outputs = Parameters(action.Outputs),
        };

        private NativeEventKind Event(EventDescription kind) => new()
        {
            Name = arena.Text(kind.Name),
            Fields = Parameters(kind.Fields),
            IsOwn = kind.IsOwn ? (byte)1 : (byte)0,
        };
    }
}
