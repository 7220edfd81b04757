#nullable enable

using System;
using System.Linq;

namespace Ethogram.Hosting
{
    /// <summary>One character's own value for a parameter, in fields that an engine can serialize.</summary>
    [Serializable]
    public sealed class ParameterSetting
    {
        public string Name = "";
        public ValueKind Kind;

        /// <summary>Also yes or no.</summary>
        public int Whole;

        /// <summary>X is also a number.</summary>
        public float X, Y, Z;

        /// <summary>Also the name of an option, whose place could change.</summary>
        public string Text = "";

        internal static ParameterSetting Of(VariableDescription parameter, Value value)
        {
            var setting = new ParameterSetting { Name = parameter.Name, Kind = parameter.Type.Kind };
            switch (setting.Kind)
            {
                case ValueKind.YesNo:
                    setting.Whole = value.AsYesNo() ? 1 : 0;
                    break;
                case ValueKind.Whole:
                    setting.Whole = value.AsWhole();
                    break;
                case ValueKind.Number:
                    setting.X = value.AsNumber();
                    break;
                case ValueKind.Choice:
                    setting.Text = parameter.Type.Choice!.Options[value.AsChoice()];
                    break;
                case ValueKind.Text:
                    setting.Text = value.AsText();
                    break;
                case ValueKind.Position:
                    Position place = value.AsPosition();
                    (setting.X, setting.Y, setting.Z) = (place.X, place.Y, place.Z);
                    break;
                default:
                    throw new ArgumentException("A thing has no number until the game runs.", nameof(parameter));
            }
            return setting;
        }

        /// <summary>Whether it is right for the parameter is for the agent to say.</summary>
        internal Value ToValue(VariableDescription parameter) => Kind switch
        {
            ValueKind.YesNo => (Value)(Whole != 0),
            ValueKind.Whole => (Value)Whole,
            ValueKind.Number => (Value)X,
            ValueKind.Choice => Value.Choice(PlaceOfOption(parameter)),
            ValueKind.Text => (Value)Text,
            ValueKind.Position => (Value)new Position(X, Y, Z),
            _ => default,
        };

        private int PlaceOfOption(VariableDescription parameter)
        {
            int place = parameter.Type.Choice?.Options.ToList().IndexOf(Text) ?? -1;
            return place >= 0 ? place : throw new EthogramException(ErrorCode.WrongType, $"“{Name}” has no option “{Text}”.");
        }
    }
}
