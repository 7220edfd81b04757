#nullable enable

using System;
using System.Collections.Generic;

namespace Ethogram.Hosting
{
    /// <summary>What an engine's inspector chooses for one character.</summary>
    [Serializable]
    public sealed class AgentSettings
    {
        /// <summary>A blank one is the export's first.</summary>
        public string Behaviour = "";

        public string Variant = "";

        /// <summary>Only those that do not follow the variant.</summary>
        public List<ParameterSetting> Parameters = new();

        public bool IsSet(string parameter) => Parameters.Exists(setting => setting.Name == parameter);

        public void Set(VariableDescription parameter, Value value)
        {
            ParameterSetting setting = ParameterSetting.Of(parameter, value);
            int place = Parameters.FindIndex(known => known.Name == parameter.Name);
            if (place < 0) Parameters.Add(setting);
            else Parameters[place] = setting;
        }

        public void Reset(string parameter) => Parameters.RemoveAll(setting => setting.Name == parameter);

        /// <summary>Drops the variant and the parameters, which were the old behaviour's.</summary>
        public void SwitchBehaviour(string behaviour)
        {
            Behaviour = behaviour;
            Variant = "";
            Parameters.Clear();
        }

        /// <summary>A parameter that no longer fits the export is passed over, and reported with the reason.</summary>
        public Agent CreateAgent(Cast cast, ulong seed, Action<ParameterSetting, string> report)
        {
            Agent agent = cast.CreateAgent(Behaviour, Variant, seed);
            BehaviourDescription behaviour = cast.Description.Behaviour(agent.Behaviour)!;
            foreach (ParameterSetting setting in Parameters)
            {
                if (behaviour.Variable(setting.Name) is not { IsParameter: true } parameter)
                {
                    report(setting, $"“{behaviour.Name}” has no parameter “{setting.Name}”.");
                    continue;
                }
                try
                {
                    agent.Set(setting.Name, setting.ToValue(parameter));
                }
                catch (EthogramException error) when (error.Code == ErrorCode.WrongType)
                {
                    report(setting, error.Message);
                }
            }
            return agent;
        }
    }
}
