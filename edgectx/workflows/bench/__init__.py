"""A suite of boards, models and settings, measured in one go."""
