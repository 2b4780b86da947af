package dev.landfall.jobs.datax;

/** The kind of database that a plugin is for. */
enum Product {
    MYSQL,
    POSTGRESQL,
    OTHER
}
