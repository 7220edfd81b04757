//! What a restore tells a game.
