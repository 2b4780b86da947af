package dev.landfall.connector.target;

import java.time.Duration;

/**
 * How much a job that runs without end gathers for one commit. It commits as soon as either limit is reached.
 *
 * @param bytes the size of the rows as the engine holds them, which is before any compression
 * @param age how long the oldest of the rows has waited
 * @param ageGiven whether the user has chosen the age. Only then may rows wait in a source that keeps its own position,
 *     since a log or an API can lose them meanwhile
 */
public record Rolling(long bytes, Duration age, boolean ageGiven) {}
