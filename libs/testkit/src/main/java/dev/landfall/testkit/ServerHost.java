package dev.landfall.testkit;

/** Runs one server on a fixed loopback port. Its data outlives {@link #stop()} and goes with {@link #destroy()}. */
sealed interface ServerHost permits LocalHost, ContainerHost {
    /** Launches the server, which may not accept logins yet. */
    void start();

    /** Ends the server and all its sessions. */
    void stop();

    /** Ends the server with no shutdown, so that its next start has to recover. */
    void crash();

    boolean isAlive();

    String log();

    void destroy();
}
