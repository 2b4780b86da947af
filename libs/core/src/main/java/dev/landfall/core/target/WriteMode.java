package dev.landfall.core.target;

/** What a load's rows do to those that the table has. */
public enum WriteMode {
    REPLACE
}
