package dev.landfall.reader.mysql;

/** What a session's time zone is like, which decides how a TIMESTAMP is read and compared exactly. */
enum SessionZone {
    UTC,
    /** It has had one offset in recent years, so a local time names one instant. */
    FIXED,
    /** It has daylight saving time, so some local times come twice. */
    SHIFTING
}
