package dev.landfall.embedded;

import dev.landfall.connector.Endpoint;
import dev.landfall.ledger.DefaultLedger;

/** Keeps the ledgers of targets that cannot hold their own in a database of the embedded PostgreSQL. */
public final class EmbeddedLedger implements DefaultLedger {
    private static final String DATABASE = "ledger";

    @Override
    public boolean exists() {
        return EmbeddedWarehouse.exists();
    }

    @Override
    public DefaultLedger.Database open() {
        EmbeddedWarehouse server = EmbeddedWarehouse.open();
        try {
            server.createDatabase(DATABASE);
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
        return new Running(server);
    }

    private record Running(EmbeddedWarehouse server) implements DefaultLedger.Database {
        @Override
        public Endpoint endpoint() {
            return Endpoint.parse(Endpoint.Role.LEDGER, server.url(DATABASE));
        }

        @Override
        public void close() {
            server.close();
        }
    }
}
