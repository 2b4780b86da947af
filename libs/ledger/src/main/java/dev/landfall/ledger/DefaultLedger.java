package dev.landfall.ledger;

import dev.landfall.connector.Endpoint;

/** Supplies the database for a ledger when the user names none. It is found with {@link java.util.ServiceLoader}. */
public interface DefaultLedger {
    /** A running database, which may stop once it is closed. */
    interface Database extends AutoCloseable {
        Endpoint endpoint();

        @Override
        void close();
    }

    /** Whether the database has ever been created. This creates and starts nothing. */
    boolean exists();

    /** Creates and starts the database as needed. */
    Database open();
}
