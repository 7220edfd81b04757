#nullable enable

namespace Ethogram
{
    /// <summary>How a tick or an action stands.</summary>
    public enum Status
    {
        Running,
        Success,
        Failure,
    }
}
