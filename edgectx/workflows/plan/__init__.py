"""`edgectx plan`: forecasts from a model's header."""
