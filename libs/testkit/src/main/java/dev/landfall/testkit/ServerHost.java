package dev.landfall.testkit;

/** Runs one server on a fixed loopback port. Its data outlives {@link #stop()} and goes with {@link #destroy()}. */
sealed interface ServerHost permits LocalHost, ContainerHost {
    /** Launches the server, which may not accept logins yet. */
    void start();

    /** Throws, with the server's log, if the server has exited. */
    void requireAlive();

    /** Ends the server and all its sessions. */
    void stop();

    void destroy();
}
