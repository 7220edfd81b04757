#nullable enable

using SentryModel;

namespace Ethogram.Benchmark
{
    /// <summary>The behaviour of sentry.ethogram.json as a programmer would write it, on the same interface.</summary>
    internal sealed class HandWritten
    {
        private readonly IGame game;
        private Task? running;

        public HandWritten(IGame game) => this.game = game;

        public void Tick()
        {
            Task wanted = Choose();
            if (wanted == running)
            {
                if (game.UpdateWork(default) != Status.Running) running = null;
                return;
            }
            if (running != null) game.StopWork(default);
            running = game.StartWork(default, wanted) == Status.Running ? wanted : null;
        }

        private Task Choose()
        {
            if (game.Health < 20) return Task.Flee;
            if (game.Foe is not Thing foe) return Task.Patrol;
            return game.DistanceTo(foe) < 2 ? Task.Fight : Task.Chase;
        }
    }
}
