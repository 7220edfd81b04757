#nullable enable

using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Ethogram.Unity.Editing
{
    internal static class ValueField
    {
        /// <summary>Answers the value as the designer has left it.</summary>
        public static Value Draw(VariableDescription variable, Value value)
        {
            string label = variable.Name;
            bool hasRange = double.IsFinite(variable.Minimum) && double.IsFinite(variable.Maximum);
            switch (variable.Type.Kind)
            {
                case ValueKind.YesNo:
                    return EditorGUILayout.Toggle(label, value.AsYesNo());
                case ValueKind.Whole when hasRange:
                    return EditorGUILayout.IntSlider(label, value.AsWhole(), (int)variable.Minimum, (int)variable.Maximum);
                case ValueKind.Whole:
                    return EditorGUILayout.IntField(label, value.AsWhole());
                case ValueKind.Number when hasRange:
                    return EditorGUILayout.Slider(label, value.AsNumber(), (float)variable.Minimum, (float)variable.Maximum);
                case ValueKind.Number:
                    return EditorGUILayout.FloatField(label, value.AsNumber());
                case ValueKind.Choice:
                    return Value.Choice(EditorGUILayout.Popup(label, value.AsChoice(), variable.Type.Choice!.Options.ToArray()));
                case ValueKind.Position:
                    return EditorGUILayout.Vector3Field(label, value.AsPosition().ToVector()).ToPosition();
                case ValueKind.Thing:
                    GameObject? found = value.AsThing().ToGameObject();
                    EditorGUILayout.LabelField(label, found != null ? found.name : value.ToString());
                    return value;
                default:
                    // An agent takes only the texts that its behaviour has, so a variant is the way to change one.
                    EditorGUILayout.LabelField(label, value.ToString());
                    return value;
            }
        }
    }
}
