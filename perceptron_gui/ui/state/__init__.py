"""The models: the session, playback, and all else that outlives a window. No widgets."""
