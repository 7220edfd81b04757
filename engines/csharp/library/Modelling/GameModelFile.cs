#nullable enable

using System;
using System.IO;
using System.Text.RegularExpressions;

namespace Ethogram.Modelling
{
    /// <summary>Writes a game model file from a class's attributes. It uses reflection, so it is for edit time.</summary>
    public static class GameModelFile
    {
        internal const string Format = "ethogram-game-model";

        /// <summary>All that is wrong with the class is thrown together.</summary>
        public static string TextOf(Type game) => ModelReader.Read(game).ToDocument();

        /// <summary>Writes all of it or nothing, and answers whether the file changed.</summary>
        /// <exception cref="IOException">The file is there and is not a game model, or cannot be written.</exception>
        public static bool Write(Type game, string path)
        {
            string text = TextOf(game);
            string? old = File.Exists(path) ? File.ReadAllText(path) : null;
            if (old == text) return false;
            if (old != null && !IsGameModel(old))
            {
                throw new IOException($"{path} is not an Ethogram game model, so it was left as it is. Choose another file.");
            }

            // The editor watches the file, and must never see half of it.
            string draft = $"{path}.{Guid.NewGuid():N}.tmp";
            try
            {
                File.WriteAllText(draft, text);
                if (old == null) File.Move(draft, path);
                else File.Replace(draft, path, null);
            }
            finally
            {
                if (File.Exists(draft)) File.Delete(draft);
            }
            return true;
        }

        /// <summary>Only the outermost object's format counts, since another file could hold or quote a game model.</summary>
        private static bool IsGameModel(string text)
        {
            if (!text.TrimStart().StartsWith('{')) return false;
            int depth = 0;
            Match token = Regex.Match(text, @"""(?>[^""\\]+|\\.)*""|[{}\[\]:]");
            for (; token.Success; token = token.NextMatch())
            {
                if (token.Value is "{" or "[") depth++;
                if (token.Value is "}" or "]" && --depth == 0) return false;
                if (depth == 1 && token.Value == "\"format\"" && token.NextMatch() is { Value: ":" } colon)
                {
                    return colon.NextMatch().Value == $"\"{Format}\"";
                }
            }
            return false;
        }
    }
}
