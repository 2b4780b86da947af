package dev.landfall.connector.target;

import java.time.Duration;

/**
 * How much a job that runs without end gathers for one commit. It commits as soon as either limit is reached.
 *
 * @param bytes the size of the rows as the engine holds them, which is before any compression
 * @param age how long the oldest of the rows has waited
 */
public record Rolling(long bytes, Duration age) {}
