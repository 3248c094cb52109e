"""What both supervisors read of the board during a step, each with its column in a report."""

SENSORS = {
    "start_temperature_c": "start, C",
    "highest_temperature_c": "hottest, C",
    "lowest_clock_mhz": "lowest MHz",
    "throttled": "throttled",
    "governor": "governor",
    "power_mode": "power mode",
}
