#nullable enable

using System;
using System.Collections.Generic;
using System.Linq;
using Ethogram.Hosting;
using UnityEditor;
using UnityEngine;

namespace Ethogram.Unity.Editing
{
    /// <summary>Picks a component's behaviour and variant and sets its parameters, or shows the agent that is running.</summary>
    [CustomEditor(typeof(AgentComponent), true)]
    public sealed class AgentInspector : UnityEditor.Editor
    {
        private AgentComponent Component => (AgentComponent)target;

        public override bool RequiresConstantRepaint() => Component != null && Component.Agent != null;

        public override void OnInspectorGUI()
        {
            DrawDefaultInspector();
            try
            {
                if (Component.Agent is Agent running) DrawRunning(running);
                else if (Component.Export != null) DrawSettings(Component.Export.CastFor(null), Component.Settings);
                else EditorGUILayout.HelpBox("Choose an export: a file that ends in .ethogramcast.", MessageType.Info);
            }
            catch (EthogramException error)
            {
                EditorGUILayout.HelpBox(error.Message, MessageType.Error);
            }
        }

        private static void DrawRunning(Agent agent)
        {
            EditorGUILayout.LabelField(agent.Behaviour, agent.Status.ToString());
            foreach (VariableDescription variable in agent.Cast.Description.Behaviour(agent.Behaviour)!.Variables)
            {
                if (variable.IsPerThing) continue;
                Value before = agent.Get(variable.Name);
                Value after = ValueField.Draw(variable, before);
                if (after != before) agent.Set(variable.Name, after);
            }
        }

        private static string? Pick(string label, string present, IEnumerable<string> names)
        {
            string[] all = names.ToArray();
            int before = Array.IndexOf(all, present);
            int after = EditorGUILayout.Popup(label, before, all.Select(name => name.Length == 0 ? "None" : name).ToArray());
            return after == before ? null : all[after];
        }

        private void DrawSettings(Cast cast, AgentSettings settings)
        {
            BehaviourDescription? behaviour = cast.Description.Behaviour(settings.Behaviour);
            var behaviours = cast.Description.Behaviours.Select(each => each.Name);
            if (Pick("Behaviour", behaviour?.Name ?? settings.Behaviour, behaviours) is string picked)
            {
                Change(() => settings.SwitchBehaviour(picked));
                return;
            }
            if (behaviour != null && Pick("Variant", settings.Variant, behaviour.Variants.Prepend("")) is string variant)
            {
                Change(() => settings.Variant = variant);
            }

            // A real agent says what each parameter comes to, with its variant and its range.
            var stale = new List<(string Name, string Problem)>();
            using Agent trial = settings.CreateAgent(cast, 0, (setting, problem) => stale.Add((setting.Name, problem)));
            foreach (VariableDescription parameter in behaviour!.Variables.Where(variable => variable.IsParameter))
            {
                DrawParameter(settings, parameter, trial.Get(parameter.Name));
            }
            foreach ((string parameter, string problem) in stale)
            {
                EditorGUILayout.HelpBox(problem, MessageType.Warning);
                if (GUILayout.Button($"Forget “{parameter}”")) Change(() => settings.Reset(parameter));
            }
        }

        private void DrawParameter(AgentSettings settings, VariableDescription parameter, Value before)
        {
            EditorGUILayout.BeginHorizontal();
            Value after = ValueField.Draw(parameter, before);
            EditorGUI.BeginDisabledGroup(!settings.IsSet(parameter.Name));
            bool isReset = GUILayout.Button("Reset", GUILayout.ExpandWidth(false));
            EditorGUI.EndDisabledGroup();
            EditorGUILayout.EndHorizontal();
            if (isReset) Change(() => settings.Reset(parameter.Name));
            else if (after != before) Change(() => settings.Set(parameter, after));
        }

        private void Change(Action change)
        {
            Undo.RecordObject(target, "Change Agent");
            change();
            PrefabUtility.RecordPrefabInstancePropertyModifications(target);
        }
    }
}
