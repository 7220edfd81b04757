#nullable disable
#pragma warning disable CS0067, CS0626, CS0824

using System;
using System.Collections.Generic;
using UnityEngine;
using Object = UnityEngine.Object;
using Option = UnityEngine.GUILayoutOption;

// Stand-ins for what the package uses of Unity's editor, by its scripting reference. They are only compiled against.
namespace UnityEditor
{
    public enum MessageType { None, Info, Warning, Error }

    public class Editor : ScriptableObject
    {
        public extern Object target { get; }
        public extern bool DrawDefaultInspector();
        public virtual extern void OnInspectorGUI();
        public virtual extern bool RequiresConstantRepaint();
    }

    public static class EditorGUI
    {
        public static extern void BeginDisabledGroup(bool disabled);
        public static extern void EndDisabledGroup();
    }

    public static class EditorGUILayout
    {
        public static extern void BeginHorizontal(params Option[] options);
        public static extern void EndHorizontal();
        public static extern void HelpBox(string message, MessageType type);
        public static extern void LabelField(string label, string label2, params Option[] options);
        public static extern bool Toggle(string label, bool value, params Option[] options);
        public static extern int IntField(string label, int value, params Option[] options);
        public static extern int IntSlider(string label, int value, int left, int right, params Option[] options);
        public static extern float FloatField(string label, float value, params Option[] options);
        public static extern float Slider(string label, float value, float left, float right, params Option[] options);
        public static extern int Popup(string label, int selectedIndex, string[] displayed, params Option[] options);
        public static extern Vector3 Vector3Field(string label, Vector3 value, params Option[] options);
    }

    public static class Undo
    {
        public static extern void RecordObject(Object objectToUndo, string name);
    }

    public static class PrefabUtility
    {
        public static extern void RecordPrefabInstancePropertyModifications(Object targetObject);
    }

    public static class AssetDatabase
    {
        public static extern void Refresh();
    }

    public static class TypeCache
    {
        public static extern IList<Type> GetTypesWithAttribute<T>() where T : Attribute;
    }

    public static class AssemblyReloadEvents
    {
        public delegate void AssemblyReloadCallback();

        public static event AssemblyReloadCallback beforeAssemblyReload;
        public static event AssemblyReloadCallback afterAssemblyReload;
    }

    [AttributeUsage(AttributeTargets.Method)]
    public sealed class InitializeOnLoadMethodAttribute : Attribute { }

    [AttributeUsage(AttributeTargets.Method)]
    public sealed class MenuItem : Attribute
    {
        public extern MenuItem(string itemName);
    }

    [AttributeUsage(AttributeTargets.Class)]
    public sealed class CustomEditor : Attribute
    {
        public extern CustomEditor(Type inspectedType, bool editorForChildClasses);
    }
}

namespace UnityEditor.AssetImporters
{
    public abstract class ScriptedImporter : Object
    {
        public abstract void OnImportAsset(AssetImportContext context);
    }

    public class AssetImportContext
    {
        public extern string assetPath { get; }
        public extern void AddObjectToAsset(string identifier, Object asset);
        public extern void SetMainObject(Object asset);
        public extern void LogImportError(string message, Object asset = null);
        public extern void LogImportWarning(string message, Object asset = null);
    }

    [AttributeUsage(AttributeTargets.Class)]
    public sealed class ScriptedImporterAttribute : Attribute
    {
        public extern ScriptedImporterAttribute(int version, string ext);
    }
}
