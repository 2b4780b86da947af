package dev.landfall.connector.row;

/** A span of time. Its parts are kept apart, because months and days differ in length. Each part has its own sign. */
public record Interval(int months, int days, long micros) {}
